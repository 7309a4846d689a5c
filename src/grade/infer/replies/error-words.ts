import { escapeRegExp } from '../../../base/text.js';
import { wordsOf } from '../../../base/words.js';
import * as lexicon from '../../../lexicon/errors.js';

/** In order of precedence. */
const TOPICS = [
  ['bug', lexicon.BUG],
  ['busy', lexicon.BUSY],
  ['credentials', lexicon.CREDENTIALS],
  ['network', lexicon.NETWORK],
  ['set-up', lexicon.SET_UP],
  ['bad-statement', lexicon.BAD_STATEMENT],
  ['not-found', lexicon.NOT_FOUND],
  ['state', lexicon.STATE],
  ['input', lexicon.INPUT],
  ['internal', lexicon.INTERNAL],
  ['failure', lexicon.FAILURE],
] as const;
export type Topic = (typeof TOPICS)[number][0];

/** What lies around a server, and which no choice of arguments would change. */
export const OUTSIDE = ['busy', 'credentials', 'network', 'set-up'] as const;
export const isOutside = (topic: string | undefined): boolean => OUTSIDE.some((one) => one === topic);

/** The cause of an error is at its start. What follows can be a whole schema, in which any word may turn up. */
export const opening = (text: string): string =>
  text.slice(0, 600).replace(/^((MCP error -?\d+|Error (executing|calling) tool \S+): ?)+/, '');

/** All that an error's words point to, the most telling first. */
export function topicsOf(text: string): Topic[] {
  // Every thrown error is labelled as one, whatever its cause.
  const start = opening(text).replace(/^\W*error: /i, '');
  const namesKey = lexicon.KEY_VARIABLE.test(start);
  return TOPICS.flatMap(([topic, pattern]) =>
    pattern.test(start) || (namesKey && topic === 'credentials') ? topic : [],
  );
}

/** What an HTTP error blames outside the server, apart from the stock words of its status. */
export function outsideCauseBeyondStatus(text: string): (typeof OUTSIDE)[number] | undefined {
  const [topic] = topicsOf(
    text.replace(/\b50[234]\b|bad gateway|service (temporarily )?unavailable|gateway time-?out/gi, ''),
  );
  return OUTSIDE.find((one) => one === topic);
}

export const says = (text: string, topic: Topic): boolean => topicsOf(text).includes(topic);

/** Whether it is a runtime's or a parser's own complaint, which no handler has put into words. */
export const isRawComplaint = (text: string): boolean =>
  says(text, 'bug') || says(text, 'bad-statement') || lexicon.PARSER_COMPLAINT.test(opening(text));

/** Whether it says that a record is not there, as opposed to a module, a column or a host. */
export const saysNotFound = (text: string): boolean => topicsOf(text)[0] === 'not-found';

/** Whether a text, in any of the ways that we know, says that something went wrong or could not be done. */
export function soundsNegative(text: string): boolean {
  const rest = text.replace(lexicon.ALL_IS_WELL, '');
  return lexicon.NEGATION.test(opening(rest)) || topicsOf(rest).some((topic) => topic !== 'input' && topic !== 'state');
}

/** Whether the text names an input, be it as `note_id`, `noteId` or "note id". */
export function namesInput(text: string, name: string): boolean {
  const spelling = wordsOf(name).map(escapeRegExp).join('[ _-]?');
  return spelling !== '' && new RegExp(`(?<![a-z\\d_])${spelling}(?![a-z\\d_])`, 'i').test(opening(text));
}

/** Whether the text repeats a value. A short one must be in quotes, as it may be there by chance. */
export function quotesValue(text: string, value: string): boolean {
  const [before, after] = value.length < 3 ? ['["\'`]', '["\'`]'] : ['(?<!\\w)', '(?!\\w)'];
  return value !== '' && new RegExp(before + escapeRegExp(value) + after, 'i').test(opening(text));
}

/** Whether it speaks of the arguments without naming one. */
export const speaksOfArguments = (text: string): boolean => lexicon.SPEAKS_OF_ARGUMENTS.test(opening(text));

export const offersChoice = (text: string): boolean => lexicon.OFFERS_CHOICE.test(opening(text));

export const saysUnknownTool = (text: string): boolean => lexicon.UNKNOWN_TOOL.test(opening(text));

/** The input that an error calls missing. A name in capitals is a variable of the environment. */
export function demandedName(text: string): string | undefined {
  const names = lexicon.DEMANDS.flatMap((pattern) => pattern.exec(opening(text))?.slice(1).filter(Boolean) ?? []);
  return names.find((name) => !lexicon.NO_NAME.test(name) && !/^[A-Z_\d]{3,}$/.test(name));
}

/** Where a stack trace starts in the text, or -1. */
export const stackTraceAt = (text: string): number => text.slice(0, 20_000).search(lexicon.STACK_TRACE);
