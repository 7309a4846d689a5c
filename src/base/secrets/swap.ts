import { Transform } from 'node:stream';

export type Swap = [from: string, to: string];

/** The middle of a text's Base64, at each of the three places where it can fall among other bytes. */
function base64Forms(bytes: Buffer): string[] {
  const forms = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [bytes.toString('base64'), ...forms].filter((form) => form.length >= 12);
}

const unicodeEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
const percentEscape = (sign: string): string => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** As JSON, Python's and Go's JSON, and the single quotes of Node's and Python's debug prints write a string. */
function quotedForms(value: string): string[] {
  const json = inJson(value);
  const singleQuoted = json.replaceAll('\\"', '"');
  return [
    json,
    json.replaceAll('/', '\\/'),
    json.replace(/[^ -~]/g, unicodeEscape),
    json.replace(/[<>&]/g, unicodeEscape),
    singleQuoted,
    singleQuoted.replaceAll("'", "\\'"),
  ];
}

/** Encoders differ over a few signs. A password in a URL is encoded a second time when the URL is. */
function percentForms(value: string): string[] {
  const encoded = encodeURIComponent(value);
  const strict = encoded.replace(/[!'()*]/g, percentEscape);
  return [encoded, strict, strict.replaceAll('%20', '+'), strict.replaceAll('%2F', '/'), encodeURIComponent(encoded)];
}

/** The ways in which a secret is commonly written when it is echoed. */
export function spellingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const quoted = quotedForms(value);
  const forms = [value, ...quoted, ...quoted.map(inJson), ...percentForms(bytes.toString()), ...base64Forms(bytes)];
  // One form can begin another, which would then be left half showing.
  return [...new Set(forms)].sort((a, b) => b.length - a.length);
}

export const swapAll = (text: string, swaps: Swap[]): string =>
  swaps.reduce((current, [from, to]) => current.replaceAll(from, () => to), text);

/** Replaces texts in a stream of bytes, however they fall over its chunks. It holds back only what could begin one. */
export function swapStream(given: Swap[]): Transform {
  const swaps = given.map((pair) => pair.map((text) => Buffer.from(text).toString('latin1')) as Swap);
  const longest = Math.max(0, ...swaps.map(([from]) => from.length));
  let held = '';
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const text = swapAll(held + chunk.toString('latin1'), swaps);
      let end = Math.max(0, text.length - longest + 1);
      while (end < text.length && !swaps.some(([from]) => from.startsWith(text.slice(end)))) end++;
      held = text.slice(end);
      done(null, Buffer.from(text.slice(0, end), 'latin1'));
    },
    flush: (done) => done(null, Buffer.from(held, 'latin1')),
  });
}
