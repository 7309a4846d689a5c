import { arrayOr, type Json, type JsonObject, leaves, mapStrings, objectOr, ownValue } from '../../base/json.js';
import { escapeRegExp } from '../../base/text.js';
import { wordSet } from '../../base/words.js';
import type { Reply } from '../protocol/types.js';

/** Errors are themselves made of these, as in "failed to" and "expected type number". */
const ERROR_WORDS = wordSet(`a to from in for at by on as of with is not type value input string number object array
  error message code path field format required expected data`);

/** Not a part of a longer name, a path or a host. A dot may lead on to a nested input. */
const wholeWord = (name: string): string => String.raw`(?<![\w\\@-]|/[\w.-]{0,99}/)${escapeRegExp(name)}(?![\w@-]|/\w)`;

/** Where a validator puts the name of an input: in quotes, after a word for it, or at the head of a line. */
function asInput(name: string): string {
  const word = wholeWord(name);
  return [
    String.raw`(?<=["'\x60])${word}(?=\\?["'\x60](?!:))`,
    String.raw`(?<=(?:\bat|[Aa]rgument|[Pp]arameter|[Pp]roperty|[Mm]issing|[Ff]ield):? )${word}`,
    `(?<=^|: )${word}(?=$|:| is | must )`,
  ].join('|');
}

function renamer(names: Record<string, string>, args: JsonObject): (text: string) => string {
  const originals = Object.keys(names).sort((a, b) => b.length - a.length);
  const mentions = originals.map((name) => (ERROR_WORDS.has(name) ? asInput(name) : wholeWord(name)));
  // What the agent sent is matched first, so that its echo stays as it was.
  const echoes = leaves(args)
    .map(({ value }) => String(value))
    .filter((value) => value.length < 1000 && originals.some((name) => value !== name && value.includes(name)));
  const pattern = new RegExp([...echoes.map(escapeRegExp), ...mentions].join('|'), 'gm');
  return (text) => text.replace(pattern, (match) => ownValue(names, match) ?? match);
}

/** An error with each renamed input under the name that the agent knows. Any other reply is data, and stays as it is. */
export function withAgentsNames(reply: Reply, names: Record<string, string>, args: JsonObject): Reply {
  const isError = reply.kind === 'error' || (reply.kind === 'result' && objectOr(reply.result).isError === true);
  if (!isError || Object.keys(names).length === 0) return reply;
  const rename = renamer(names, args);
  const renamed = (value: Json | undefined): Json | undefined =>
    mapStrings(value, rename, (key) => (ERROR_WORDS.has(key) ? key : (ownValue(names, key) ?? key)));
  const within = (holder: Json, keys: string[]): JsonObject =>
    Object.fromEntries(
      Object.entries(objectOr(holder)).map(([key, value]) => [key, keys.includes(key) ? renamed(value) : value]),
    );
  if (reply.kind === 'error') return { kind: 'error', error: within(reply.error, ['message', 'data']) };
  const result = within(reply.result, ['structuredContent']);
  if (Array.isArray(result.content)) result.content = arrayOr(result.content).map((block) => within(block, ['text']));
  return { kind: 'result', result };
}
