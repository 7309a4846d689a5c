import { isObject, type Json, type JsonObject, parseJson } from '../json.js';

/** What a value stands among, which tells a setting from a cursor. */
export interface Surroundings {
  /** The name of what holds it. */
  parent: string;
  /** The names beside it. */
  siblings: string[];
  hasList: boolean;
  /** Whether it is one line of a block in which each line sets something else. */
  isSetting: boolean;
}

/** A value that a reply gives under a name, in a field or in its text. */
export interface NamedValue {
  name: string;
  value: string;
  form: 'field' | 'text' | 'url' | 'connection-string';
  /** The text that leads up to it, or the names of the fields around it. */
  lead: string;
  surroundings(): Surroundings;
}

/** Receives each named value that may be a credential, and each text. */
export interface Visitor {
  named(found: NamedValue): void;
  text(text: string, path: string[]): void;
}

const LEAD_LENGTH = 200;
const REACH = 1000;
const STEMS = 'token|secret|key|pass(?:word|wd|phrase)?|pwd|authorization|cookie|credentials?';
const HAS_STEM = new RegExp(`${STEMS}|bearer`, 'i');
/** From the last word of a name to the start of its value, as JSON, YAML, XML, a shell or a debug print writes it. */
const ASSIGNMENT = new RegExp(
  `((?:${STEMS})(?:[_-]?(?:value|data|base|base64))?)(\\\\*["'\`]?\\]?\\**(?:[ \\t]{0,40}(?:=>|:=|[=:])\\**[ \\t]{0,40}|>|\\n[ \\t]{1,40}value: ))|\\bBearer `,
  'gi',
);
const SCHEME = /^(?:Bearer|Basic|Token) +/i;
const QUOTED = /(?:Some\(|\[|b)?(\\*["'`])([^\n]{0,8000}?)\1/y;
const BARE = /(?:(?:Bearer|Basic|Token) +)?[^\s"'`,;&<>(){}[\]\\]*/iy;
const REST_OF_LINE = /[^\s,;]+(?=[ \t\r]*(?:\n|$))/y;
const CONNECTION_PART = /\b(?:server|host|data source|user id|uid|user|dbname|database)=[^;\s()]*[^;\s(),][; ]/i;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export const leadOf = (text: string, at: number): string => text.slice(Math.max(0, at - LEAD_LENGTH), at);

/** The text inside the brackets that are open at `at`, or else the line. */
function enclosing(before: string, after: string): { opening: string; inside: string } {
  const edge = (characters: string[], opens: string, closes: string): number => {
    let depth = 0;
    return characters.findIndex((one) => {
      depth += Number(opens.includes(one)) - Number(closes.includes(one));
      return depth < 0;
    });
  };
  const back = edge(before.split('').reverse(), ')}]', '({[');
  const start = back === -1 ? before.lastIndexOf('\n') + 1 : before.length - back;
  const end = back === -1 ? after.indexOf('\n') : edge(after.split(''), '({[', ')}]');
  return {
    opening: back === -1 ? '' : before.slice(Math.max(0, start - 60), start),
    inside: before.slice(start) + after.slice(0, end === -1 ? undefined : end),
  };
}

const namesIn = (text: string): string[] => text.match(/(?<![\w-])[\w-]+(?=\\*["']? ?[=:])/g) ?? [];

/** By indentation for a name that starts its line, and otherwise by brackets. */
function surroundingsIn(text: string, at: number): Surroundings {
  const [before, after] = [text.slice(Math.max(0, at - REACH), at), text.slice(at, at + REACH)];
  const [own = '', ...above] = before.split('\n').reverse();
  if (!/^[ \t]*(- )?[\w.-]*$/.test(own)) {
    const { opening, inside } = enclosing(before, after);
    const parent = /([\w-]+)\W*$/.exec(opening)?.[1] ?? '';
    return { parent, siblings: namesIn(inside), hasList: inside.includes(']'), isSetting: false };
  }
  const depthOf = (line: string): number => line.search(/\S/);
  const depth = /^[ \t]*(- )?/.exec(own)?.[0].length ?? 0;
  const isOutside = (line: string): boolean => depthOf(line) !== -1 && depthOf(line) < depth;
  const upTo = (lines: string[]): string[] =>
    lines.some(isOutside) ? lines.slice(0, lines.findIndex(isOutside)) : lines;
  const block = [...upTo(above), ...upTo(after.split('\n').slice(1))].filter((line) => /^\s*[^\s#`]/.test(line));
  const level = block.filter((line) => depthOf(line) === depth);
  const siblings = level.flatMap((line) => /^\s*([\w.-]+) ?[:=]/.exec(line)?.[1] ?? []);
  return {
    parent: namesIn(above.find(isOutside) ?? '')[0] ?? '',
    siblings,
    hasList: block.some((line) => /^\s*([-*•|]|\d+[.)]) |: \[/.test(line)),
    isSetting: new Set(siblings).size === level.length,
  };
}

/** A call, a member or a variable, as source code puts them where a literal could be. */
function isExpression(value: string, separator: string, next: string): boolean {
  if (/^[\w$.]+[([<]/.test(value + next) && !separator.endsWith('>')) return true;
  if (/^[a-z_$]{1,20}\d?(\??\.[a-z_$]+\d?[a-z_]*)+$/i.test(value) && value.length < 50) return true;
  return (
    /^[a-z_]+\d{0,3}[a-z_]*$/i.test(value) && (/ :?=/.test(separator) || (/ $/.test(separator) && /[,;)]/.test(next)))
  );
}

function visitText(text: string, path: string[], visitor: Visitor): void {
  visitor.text(text, path);
  for (let match = matchAt(ASSIGNMENT, text, 0); match; match = ASSIGNMENT.exec(text)) {
    const { index } = match;
    const [whole, stem, separator = ''] = match;
    const start = index + whole.length;
    const lead = leadOf(text, index);
    const line = lead.slice(lead.lastIndexOf('\n') + 1);
    // Prose writes "API key" and "page token" as two words.
    const name = stem ? (/(?:\b[a-z]+ )?[\w-]*$/i.exec(line.slice(-60))?.[0] ?? '') + stem : 'Authorization';
    if (/^key$/i.test(name)) continue;
    const quoted = matchAt(QUOTED, text, start);
    // A password that ends its line may hold any sign.
    const isLast = /^pass|^pwd/i.test(stem ?? '') && /^\s*(- |export )?[\w.-]*$/.test(line) && separator !== '>';
    const written =
      quoted?.[2] ?? ((isLast && matchAt(REST_OF_LINE, text, start)) || matchAt(BARE, text, start))?.[0] ?? '';
    const end = start + (quoted?.[0] ?? written).length;
    if (!quoted) ASSIGNMENT.lastIndex = end;
    const value = (quoted ? written : written.replace(/(?<!\.)[.:]$/, '')).replace(SCHEME, '');
    // `<password>` is a placeholder unless it is closed again.
    if (separator.endsWith('>') && !separator.endsWith('=>') && !text.startsWith('</', end)) continue;
    if (value === '' || (!quoted && isExpression(value, separator, text[end] ?? ''))) continue;
    const isConnection =
      separator === '=' && CONNECTION_PART.test(`${line} ${text.slice(end, end + LEAD_LENGTH).split('\n')[0]} `);
    visitor.named({
      name,
      value,
      form: /[?&][\w$-]*$/.test(line) ? 'url' : isConnection ? 'connection-string' : 'text',
      lead: `${path.join(' ')}\n${lead}`,
      surroundings: () => surroundingsIn(text, index),
    });
  }
}

function visitFields(object: JsonObject, path: string[], visitor: Visitor): void {
  for (const [key, value] of Object.entries(object)) {
    // Lists of variables and of headers give each as a name and a value.
    const label = /^value$/i.test(key) ? (object.name ?? object.key ?? object.Name ?? object.Key) : undefined;
    const name = typeof label === 'string' ? label : key;
    if (typeof value === 'string' && HAS_STEM.test(name))
      visitor.named({
        name,
        value: value.replace(SCHEME, ''),
        form: 'field',
        lead: path.join(' '),
        surroundings: () => ({
          parent: path.at(-1) ?? '',
          siblings: Object.keys(object),
          hasList: Object.values(object).some(Array.isArray),
          isSetting: false,
        }),
      });
    visitPlaces(value, visitor, [...path, key]);
  }
}

/** Goes through a value, the JSON that its strings hold, and the assignments in any other text. */
export function visitPlaces(value: Json | undefined, visitor: Visitor, path: string[] = []): void {
  if (Array.isArray(value)) for (const item of value) visitPlaces(item, visitor, path);
  else if (isObject(value)) visitFields(value, path, visitor);
  else if (typeof value === 'string' && value.length >= 8) {
    const parsed = /^\s*[[{]/.test(value) ? parseJson(value) : undefined;
    if (parsed === undefined) visitText(value, path, visitor);
    else visitPlaces(parsed, visitor, path);
  }
}
