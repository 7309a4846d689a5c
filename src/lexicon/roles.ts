// What kind of value an input takes, by its name and description.
import { wordSet } from '../base/words.js';

export const INPUT_ROLES = [
  'id',
  'name',
  'path',
  'url',
  'email',
  'host',
  'ip',
  'phone',
  'query',
  'text',
  'code',
  'wait',
  'timeout',
  'limit',
  'cursor',
  'other',
] as const;
export type InputRole = (typeof INPUT_ROLES)[number];

export const ID_WORDS: ReadonlySet<string> = wordSet(
  'id iid uid uuid guid key slug handle sha ref sku isbn number identifier',
);
/** By the last word of an input's name. */
export const ROLE_BY_WORD: [InputRole, ReadonlySet<string>][] = [
  ['id', ID_WORDS],
  ['path', wordSet('path file filename filepath dir directory folder root cwd')],
  ['name', wordSet('name title username login source destination')],
  ['url', wordSet('url uri link href endpoint webhook website')],
  ['email', wordSet('email recipient cc bcc')],
  ['host', wordSet('host hostname domain')],
  ['ip', wordSet('ip')],
  ['phone', wordSet('phone mobile tel')],
  ['query', wordSet('query q search term keyword pattern glob regex phrase question needle')],
  ['code', wordSet('sql command cmd script shell javascript statement')],
  ['text', wordSet('text message content body prompt description comment summary input thought topic')],
  ['limit', wordSet('limit count size top head tail max first last n k')],
  ['cursor', wordSet('cursor offset page skip after before')],
];
export const WAIT_WORDS = wordSet('wait duration delay sleep pause interval');
export const TIME_UNITS = wordSet('second sec ms milli millisecond minute');
export const PAGE_TOKEN = /^(page|next|continuation) token$/;
export const ABOUT_WAITING = /\b(wait|sleep|delay|pause|how long|duration)/i;
export const SWITCH_NAMES = wordSet('action operation op method command verb subcommand mode');
export const PROGRAMS = wordSet('command cmd shell script code bash process program');
export const BILLS =
  /\b(cost|billing|payment|charge|price)\b.*\b(confirm\w*|accept\w*|approv\w*|method)\b|\b(confirm\w*|accept|max)\b.*\b(cost|charge|spend)\b|\bbilling\b/;
export const SETS_AN_OPTION = /^(set|enable|disable|add|toggle)$/;
export const BILLING_DETAIL = /address|email|name/i;
export const WRITTEN_TO = /\b(output|out|dest|destination|save|saved|write|written)\b/i;
export const NAMES_A_SHELL = /command|cmd|shell/i;
export const ROLE_BY_DESCRIPTION: [InputRole, RegExp][] = [
  ['url', /\b(URL|URI)\b/],
  ['email', /\be-?mail address/i],
  ['host', /\b(host ?name|domain name)\b/i],
  ['id', /\b(ID|identifier)\b/],
  ['name', /\bname of\b/i],
];
