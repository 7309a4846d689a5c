import { stemsOf, wordSet } from '../words.js';

const CREDENTIAL_NAME =
  /pass(word|wd|phrase)|secret|token|credential|authorization|cookie|bearer|(api|access|private|license|auth) ?key/;
/** `PROJECT_KEY` is no secret and `STRIPE_KEY` is, so with these words the value must decide. */
const HINTING_WORDS = wordSet('key pass pwd auth pat dsn signature sig');
const PLAIN_ENDINGS = wordSet('path file dir url uri host port mode type name user username id header enabled');

const namesNoValue = (words: string[]): boolean =>
  PLAIN_ENDINGS.has(words.at(-1) ?? '') || /^(page|next|continuation|max|sync)$/.test(words.at(-2) ?? '');

/** For what the user gives, where masking too much costs nothing. */
export function isCredentialName(name: string): boolean {
  const words = stemsOf(name);
  return CREDENTIAL_NAME.test(words.join(' ')) && !namesNoValue(words);
}

/** Whether the name so much as hints at a secret. */
export function isSecretName(name: string): boolean {
  const words = stemsOf(name);
  return isCredentialName(name) || (words.some((word) => HINTING_WORDS.has(word)) && !namesNoValue(words));
}

/**
 * What a name in a reply says of its value. A plain `token` is as often a cursor or a coin as a credential. A `handle`
 * is known to be none: the caller is meant to see it, or to send it back.
 */
export type NameKind = 'password' | 'key' | 'token' | 'handle';

const PAGING_WORDS = wordSet(`page paging pagination next prev previous continuation continue cursor more offset
  marker sync delta skip scroll resume resumption after before forward backward`);
const HANDLE_WORDS = wordSet(`idempotency request csrf xsrf confirm confirmation progress cancel cancellation lock
  change version public publishable`);
const ENCODINGS = wordSet('value data string raw plain base64 b64 base');
const KEY_ENDING = new RegExp(
  [
    '(^| )(secret|credential|authorization|bearer|cookie)$',
    '(^| )(api|access|private|secret|auth|license|signing|encryption|master|account|admin|client|subscription) ?key$',
    '(^| )(o?auth|authentication|authorization|access|api|refresh|bearer|session|id|bot|secret|private|admin|security|service|account) ?token$',
  ].join('|'),
);

export const speaksOfPaging = (name: string): boolean => stemsOf(name).some((word) => PAGING_WORDS.has(word));

/** The last word decides, since `token_count`, `secret_name` and `password_hash` are only about a credential. */
export function kindOfName(name: string): NameKind | null {
  const words = stemsOf(name);
  while (words.length > 1 && ENCODINGS.has(words.at(-1) ?? '')) words.pop();
  const [qualifier = '', head = ''] = ['', ...words].slice(-2);
  if (PAGING_WORDS.has(head) || /^(next|page|skip|delta)(page)?token$/.test(head)) return 'handle';
  if (/pass(word|wd|phrase)$|^pwd$/.test(head) || (head === 'pass' && /^[A-Z\d]+_\w+$/.test(name)))
    return /^(hashed|encrypted)$/.test(qualifier) ? null : 'password';
  if (HANDLE_WORDS.has(qualifier) || words.some((word) => /^(public|publishable)$/.test(word))) return 'handle';
  if (KEY_ENDING.test(words.join(' '))) return 'key';
  if (head !== 'token') return null;
  if (speaksOfPaging(name)) return 'handle';
  // A variable such as SHOP_TOKEN is a setting, whatever the service is called.
  return /(^| )[A-Z\d_]*TOKEN$/.test(name) ? 'key' : 'token';
}
