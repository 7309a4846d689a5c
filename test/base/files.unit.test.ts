import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readText } from '../../src/base/files.js';
import { findRun, loadRun, readTranscript } from '../../src/index.js';
import { readRecordedCalls } from '../../src/serve/recorded-calls.js';
import { ROOT } from '../support/cli.js';
import { file, folder } from '../support/fixtures.js';

const TEXT = 'café € “日本語” 🙂\n';
const cut = (line) => Buffer.from(`${line}日`).subarray(0, -1);

it.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark and CRLF', Buffer.from(`\ufeff${TEXT.replace('\n', '\r\n')}`)],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
])('reads %s', (_, bytes) => {
  expect(readText(file('a.txt', bytes))).toBe(TEXT);
});

it.each([
  ['Windows-1252', Buffer.from([0x63, 0x61, 0x66, 0xe9, 0x20, 0x80])],
  ['cut inside a character', cut('a')],
  ['UTF-16 with no byte-order mark', Buffer.from('{"a": 1}', 'utf16le')],
])('does not guess at a file that may be %s, and says so', (cause, bytes) => {
  expect(() => readText(file('a.txt', bytes))).toThrow(
    expect.objectContaining({ name: 'UsageError', message: expect.stringContaining(cause), cure: 'Save it as UTF-8.' }),
  );
});

it('keeps the whole lines of a transcript whose last line is cut inside a character', () => {
  const project = folder();
  cpSync(join(ROOT, 'test/stored/project-1/state'), join(project, '.mcp-assay'), { recursive: true });
  const { directory, attempts } = loadRun(findRun(project));
  const path = join(directory, 'attempts', `${attempts[0].id}.jsonl`);
  const event = { turn: 1, ts: '', atMs: 1, type: 'reply', text: TEXT };
  appendFileSync(path, `${JSON.stringify(event)}\n`);
  appendFileSync(path, cut('{"turn":1,"text":"'));
  expect(readTranscript(directory, attempts[0].id).at(-1)).toEqual(event);
});

it('keeps the whole lines of a recording that is cut likewise', async () => {
  const lines = readFileSync(join(ROOT, 'test/stored/recording-1.jsonl'), 'utf8');
  const whole = lines.replace('"type":"text","text":"', '$&café 日本語 ');
  const [{ reply }] = await readRecordedCalls(file('a.jsonl', cut(`${whole}{"format":1,"at":"`)));
  expect(reply.result.content[0].text).toMatch(/^café 日本語 /);
});
