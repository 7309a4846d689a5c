import { anyOf } from '../text.js';

interface Shape {
  label: string;
  pattern: RegExp;
  /** Whether it is of no use but as a secret. The others may be an ID, a key for browsers or a signed cursor. */
  alwaysSecret: boolean;
}

const shape = (label: string, pattern: RegExp, alwaysSecret = true): Shape => ({ label, pattern, alwaysSecret });

/** Credentials that their issuers made recognisable. */
export const KNOWN_SHAPES: Shape[] = [
  shape(
    'a private key',
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w+/=\s\\]{40,20000}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g,
  ),
  shape('an AWS access key', /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/g, false),
  shape('a GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})/g),
  shape('a GitLab token', /\bglpat-[\w-]{20,}/g),
  shape('a Slack token', /\bxox[abeprs]-\d[\w-]{20,}/g),
  shape('a Google API key', /\bAIza[\w-]{35}/g, false),
  shape('an npm token', /\bnpm_[A-Za-z0-9]{36}\b/g),
  shape(
    'a secret API key',
    /(?<![\w-])(?:sk-(?=[\w-]{0,60}\d)(?=[\w-]{0,60}[A-Za-z0-9]{16})[\w-]{20,}|[sr]k_live_[A-Za-z0-9]{16,})/g,
  ),
  shape('a JSON web token', /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}/g, false),
  shape(
    'a password in a URL',
    /(?<=:\/\/[^\s:/@"]{0,64}:)(?!(?:\[redacted\]|password|pass|\*+|[<${][^@]*)@)[^\s/@"]{1,200}(?=@)/g,
  ),
  shape('a password in a URL', /(?<=%3[Aa]%2[Ff]%2[Ff][\w.-]{0,64}%3[Aa])(?:[\w.!~*-]|%25){1,200}(?=%40)/g),
];

export const ANY_SHAPE = new RegExp(KNOWN_SHAPES.map(({ pattern }) => pattern.source).join('|'));

/** Letters and digits mixed, and not a path or a sentence: this could be a key, whatever it is called. */
export function looksOpaque(value: string): boolean {
  return (
    /^[^\s/.~{["][^\s:]{11,}$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value) && !/\.[a-z]{1,5}$/.test(value)
  );
}

export const isUuid = (value: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);

/** Words keep to one case for several letters, and what a generator wrote does not. */
function isRandom(run: string): boolean {
  if (/token|secret|passw|auth|private|[a-z]{3}key$/i.test(run) || !/[a-z]/i.test(run)) return false;
  const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return run.length / pieces.length <= 3.3 || (run.length >= 20 && /\d/.test(run));
}

/** Whether a machine made the value, as opposed to a name, a path or a number. */
export function isKeyLike(value: string): boolean {
  if (value.length < 16 || !/^[\w+/=.~|:!$%-]+$/.test(value) || /^(\.*\/[a-z]+\/|arn:|\w+:\/\/)/.test(value))
    return false;
  return isUuid(value.slice(-36)) || (value.replace(/[+/]/g, '').match(/[a-z\d]{12,}/gi) ?? []).some(isRandom);
}

/** A password's hash, a path, a date, or a rule such as `min=8`. */
const NO_PASSWORD =
  /^(\$\w+\$|\{\w+\}|(pbkdf2|scrypt|argon2|sha\d|scram)\S*[$:]|md5[\da-f]{32}$|[~.]*\/|[A-Z]:\\|\d{4}-\d\d|[a-z]+=\d+$)/i;

/** People choose passwords, so a digit or a sign among the letters has to do. */
export function isPasswordLike(value: string): boolean {
  return (
    /^[!-~]{6,200}$/.test(value) && /[a-z]/i.test(value) && /\d|[!#$%&*+@^]./.test(value) && !NO_PASSWORD.test(value)
  );
}

const PLACEHOLDER = anyOf(
  // The key of a test account may be labelled as such, and still open something.
  /example|(sample|dummy)(?!.*(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16})|placeholder|redacted|change_?-?(me|it)|replace|your|[_-]here$/,
  /x{4}|\*{3}|\.{3}|…|0{12}|abc123|abcdefg|12345678/,
  /^[<{[]|^\$[{(]|^\$[a-z_]+$|^%(\w+%|\(|s$)/,
  /^(my|the|db|user)?[_-]?(pass(word|wd)?|pwd?|secret|token)\d{0,3}$|^(none|null|nil|undefined|true|false|yes|no)$/,
);

/** What stands where a credential would: in documentation, in a template, or after the server's own masking. */
export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value.slice(0, 200));
