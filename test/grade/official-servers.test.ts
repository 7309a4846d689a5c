import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { test } from '../../src/index.js';
import { file, folder, rulesOf } from '../support/fixtures.js';
import { official } from '../support/official.js';

async function assess(target, options = {}) {
  let evidence;
  const report = await test(target, { ...options, onEvidence: (recorded) => (evidence = recorded) });
  return { report, calls: evidence.calls, evidence };
}

const memory = (store = join(folder(), 'memory.jsonl')) => official('memory', [], { MEMORY_FILE_PATH: store });

describe.each([
  ['memory', () => memory(), 3, ['output-schema-draft-07']],
  [
    'filesystem',
    () => official('filesystem', [folder({ 'a/b/note.txt': 'Error: a first line\n' })]),
    10,
    ['failure-as-success', 'output-schema-draft-07'],
  ],
  ['everything', () => official('everything', ['stdio']), 9, ['output-schema-draft-07'], ['echo']],
  ['sequential-thinking', () => official('sequential-thinking'), 1, ['description-cut', 'output-schema-draft-07']],
])('%s', (_, makeTarget, readTools, warnings, unproved = []) => {
  it('is graded with no given argument, no error and no write, and the same way twice', async () => {
    const target = makeTarget();
    const { report, calls, evidence } = await assess(target);
    expect(report).toMatchObject({
      grade: 'A',
      inconclusive: unproved.map((tool) => ({ tool })),
      coverage: { called: readTools, proved: readTools - unproved.length },
      parts: { validCalls: 1 },
    });
    expect(rulesOf(report, ['error'])).toEqual([]);
    expect(rulesOf(report).sort()).toEqual(warnings);

    const writers = evidence.listing.tools
      .filter(({ annotations }) => !annotations.readOnlyHint)
      .map(({ name }) => name);
    expect(calls.filter(({ tool }) => writers.includes(tool))).toEqual([]);

    const again = await test(target);
    expect([again.findings, again.score]).toEqual([report.findings, report.score]);
  });
});

it('reads files on paths that it learned, and leaves hidden files and keys alone', async () => {
  const root = folder({ '.env': 'A=1', '.git/config': 'x', 'server.pem': 'x', 'z/my notes.md': 'hello' });
  const { calls } = await assess(official('filesystem', [root]));
  const read = calls.filter(({ tool, purpose }) => tool.startsWith('read_') && purpose === 'typical');
  expect(new Set(read.flatMap((call) => call.arguments.path ?? call.arguments.paths))).toEqual(
    new Set([join(root, 'z/my notes.md')]),
  );
});

it('blames nobody when the allowed folder is empty, and names the flag that would settle it', async () => {
  const { report } = await assess(official('filesystem', [folder()]));
  expect(rulesOf(report, ['error'])).toEqual([]);
  expect(report.inconclusive).toContainEqual(
    expect.objectContaining({ tool: 'read_text_file', settle: '--arg read_text_file.path=…' }),
  );
});

it('counts the text copy of structured content as a cost', async () => {
  const store = file(
    'memory.jsonl',
    '{"type":"entity","name":"Ada","entityType":"person","observations":["likes tea"]}',
  );
  const { report, calls } = await assess(memory(store));
  expect(report.metrics).toMatchObject({
    toolListTokens: 2378,
    duplicatePayload: 1,
    errorGuidance: 1,
    selfNoise: null,
  });
  expect(calls.find(({ tool, purpose }) => tool === 'open_nodes' && purpose === 'typical').arguments).toEqual({
    names: ['Ada'],
  });
});

it('does not create the store unless writes are allowed', async () => {
  const store = join(folder(), 'memory.jsonl');
  await test(memory(store));
  expect(existsSync(store)).toBe(false);
});

describe('with --allow-writes', () => {
  it("leaves the user's entities as they were", async () => {
    const ada = '{"type":"entity","name":"Ada","entityType":"person","observations":["likes tea"]}';
    const store = file('memory.jsonl', ada);
    const { report, calls } = await assess(memory(store), { allowWrites: true });
    expect(
      readFileSync(store, 'utf8')
        .split('\n')
        .filter((line) => !line.includes(report.marker)),
    ).toEqual([ada]);
    expect(calls.filter(({ tool }) => tool === 'delete_entities').map((call) => call.arguments)).toEqual([
      { entityNames: [expect.stringContaining(report.marker)] },
    ]);
    expect(rulesOf(report, ['error'])).toEqual([]);
    expect(report.inconclusive).toEqual([]);
  });

  it("leaves the user's files as they were, also the one given with --arg", async () => {
    const root = folder({ 'keep.txt': 'mine' });
    const { report } = await assess(official('filesystem', [root]), {
      allowWrites: true,
      args: { path: join(root, 'keep.txt') },
    });
    expect(readFileSync(join(root, 'keep.txt'), 'utf8')).toBe('mine');
    expect(readdirSync(root).filter((name) => !name.includes(report.marker))).toEqual(['keep.txt']);
    expect(report.coverage.called).toBe(14);
    expect(rulesOf(report, ['error'])).toEqual([]);
  });
});
