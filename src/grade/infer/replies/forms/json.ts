import { type Json, parseJson } from '../../../../base/json.js';
import type { Parsed } from './form.js';

const MAX_TRIES = 50;
/** A value opens a line, or follows a colon or a tag. */
const OPENINGS = /(?:^[ \t]*|: ?|>)([[{])(?=\s*["'{[\]}])/gm;
const TOKENS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[[\]{}]/g;
const PYTHON = /"(?:[^"\\\n]|\\.)*"|'((?:[^'\\\n]|\\.)*)'|\b(?:True|False|None)\b|\b[\w.]+\([^()]*\)/g;
const CONSTANTS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };

function endOf(text: string, start: number): number {
  const tokens = new RegExp(TOKENS);
  tokens.lastIndex = start;
  let depth = 0;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0].length === 1) depth += '[{'.includes(token[0]) ? 1 : -1;
    if (depth === 0) return tokens.lastIndex;
  }
  return -1;
}

/** Many servers print Python's lists and dictionaries as they are. */
const fromPython = (text: string): Json | undefined =>
  parseJson(
    text.replace(PYTHON, (token, quoted?: string) => {
      if (quoted !== undefined) return JSON.stringify(quoted.replace(/\\(['\\])/g, '$1'));
      return token.startsWith('"') ? token : (CONSTANTS[token] ?? JSON.stringify(token));
    }),
  );

/** JSON among other words: after a heading, in a fence or a tag, or one value to a line. */
export function jsonIn(text: string): Parsed | null {
  const openings = new RegExp(OPENINGS);
  const [values, frame]: [Json[], string[]] = [[], []];
  let [done, misses] = [0, 0];
  for (let found = openings.exec(text); found && misses < MAX_TRIES; found = openings.exec(text)) {
    const start = openings.lastIndex - 1;
    const span = text.slice(start, Math.max(endOf(text, start), start));
    const value = span === '' ? undefined : (parseJson(span) ?? fromPython(span));
    if (value === undefined) misses++;
    else {
      values.push(value);
      frame.push(text.slice(done, start));
      done = openings.lastIndex = start + span.length;
    }
  }
  const around = [...frame, text.slice(done)].join('');
  // A snippet in a page of prose, or in one record of many, is not the reply's data.
  const isBody = around.split('\n').filter((line) => line.trim() !== '').length <= 8 || around.length * 4 < text.length;
  const [only, other] = values;
  return only === undefined || !isBody ? null : { value: other === undefined ? only : values, frame: around };
}
