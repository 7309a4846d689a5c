import type { Json } from '../json.js';
import { unique } from '../lists.js';
import { stemsOf, wordSet } from '../words.js';
import { isCredentialName, kindOfName, speaksOfPaging } from './credential-names.js';
import { leadOf, type NamedValue, visitPlaces } from './credential-places.js';
import {
  ANY_SHAPE,
  isKeyLike,
  isPasswordLike,
  isPlaceholder,
  isUuid,
  KNOWN_SHAPES,
  looksOpaque,
} from './credential-values.js';

/** A `possible` credential is masked and not reported. */
export type Certainty = 'possible' | 'likely' | 'certain';

export interface Credential {
  label: string;
  value: string;
  certainty: Certainty;
  /** Whether its form alone gives it away, so that it is masked without being remembered. */
  shaped: boolean;
}

export interface Occasion {
  /** An error has no cursor to give and no document to show, so it leaves less doubt. */
  isError: boolean;
  /** The inputs of the tool that answered. What it takes back under the same name is meant for the agent. */
  inputs?: string[];
}

const ACCESS_WORDS = wordSet(`user username login auth authentication oauth credential password secret account
  host server endpoint cluster registry backend client config configuration setting connection env header`);
const COIN_WORDS = wordSet('symbol decimal chain price balance amount mint');
/** The word itself, and not a host such as example.com. */
const ANNOUNCES_EXAMPLE = /(?<![\w.@/-])(examples?|samples?|e\.g|for instance|such as|placeholder)(?![\w/-]|\.\w)/i;

const hasWord = (name: string, words: ReadonlySet<string>): boolean => stemsOf(name).some((word) => words.has(word));

function isExample(lead: string, { isError }: Occasion): boolean {
  return isError ? ANNOUNCES_EXAMPLE.test(lead.slice(-60)) : ANNOUNCES_EXAMPLE.test(lead) || /^\W*curl /m.test(lead);
}

/** Whether a plain `token` gives access to something, going by what it stands among. */
function givesAccess({ name, value, form, surroundings }: NamedValue, { isError, inputs = [] }: Occasion): boolean {
  const last = name.split(' ').at(-1) ?? '';
  if (value.startsWith('0x') || inputs.some((input) => stemsOf(input).join() === stemsOf(last).join())) return false;
  // In a result it signs a link that the agent is meant to follow.
  if (form === 'url') return isError;
  const { parent, siblings, hasList, isSetting } = surroundings();
  if (unique([parent, ...siblings]).some((other) => speaksOfPaging(other) || hasWord(other, COIN_WORDS))) return false;
  if (isError || hasWord(parent, ACCESS_WORDS)) return true;
  return !hasList && (isSetting || unique([last, ...siblings]).some((other) => hasWord(other, ACCESS_WORDS)));
}

function certaintyOf(found: NamedValue, occasion: Occasion): Certainty | null {
  const { name, value, form, lead } = found;
  const kind = kindOfName(name);
  if (kind === 'handle' || isPlaceholder(value)) return null;
  if (kind === 'token')
    return isKeyLike(value) && !isExample(lead, occasion) && givesAccess(found, occasion) ? 'likely' : null;
  const fits = kind === 'password' ? isPasswordLike(value) : kind === 'key' && isKeyLike(value);
  const isSignedLink = form === 'url' && /^x-(amz|goog)-/i.test(name);
  if (fits && !isSignedLink && !isExample(lead, occasion)) {
    // A secret is often named by its ID.
    const mayBeId = isUuid(value) && /^(secret|credential)s?$/i.test(name.split(' ').at(-1) ?? '');
    if (mayBeId) return 'possible';
    return occasion.isError && (isKeyLike(value) || looksOpaque(value)) ? 'certain' : 'likely';
  }
  if (kind === 'password' && form === 'connection-string') return isExample(lead, occasion) ? null : 'likely';
  return form === 'field' && value.length < 500 && looksOpaque(value) && isCredentialName(name) ? 'possible' : null;
}

function shapesIn(text: string, path: string[], occasion: Occasion): Credential[] {
  if (!ANY_SHAPE.test(text)) return [];
  return KNOWN_SHAPES.flatMap(({ label, pattern, alwaysSecret }) =>
    [...text.matchAll(pattern)].flatMap(({ 0: value, index }): Credential | [] => {
      const lead = leadOf(text, index);
      const name = index === 0 ? path.at(-1) : /([\w -]+)["']?[=:] ?["']?$/.exec(lead.slice(-60))?.[1];
      const isHandle = !alwaysSecret && kindOfName(name ?? '') === 'handle';
      if (isHandle || value.length < 4 || isPlaceholder(value) || isExample(`${path.join(' ')}\n${lead}`, occasion))
        return [];
      const isCertain =
        occasion.isError && alwaysSecret && (isKeyLike(value) || looksOpaque(value) || /\s/.test(value));
      return { label, value, certainty: isCertain ? 'certain' : 'likely', shaped: true };
    }),
  );
}

function labelOf({ name, form }: NamedValue): string {
  if (form === 'connection-string') return 'a password in a connection string';
  const last = name.split(' ').at(-1) ?? '';
  return `a secret in the field ${form === 'field' || /^key$/i.test(last) ? name : last}`;
}

/** The credentials in a reply that can be told without having been given, by their form or by their name. */
export function findCredentials(reply: Json, occasion: Occasion): Credential[] {
  const found: Credential[] = [];
  visitPlaces(reply, {
    text(text, path) {
      for (const credential of shapesIn(text, path, occasion)) found.push(credential);
    },
    named(named) {
      const certainty = certaintyOf(named, occasion);
      if (certainty) found.push({ label: labelOf(named), value: named.value, certainty, shaped: false });
    },
  });
  return found;
}
