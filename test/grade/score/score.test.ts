import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evidenceOfListing } from '../../../src/grade/evidence/builders.js';
import { runRules } from '../../../src/grade/rules/findings.js';
import { judge, lint, test } from '../../../src/index.js';
import { listing, object, server, string, tool, writer } from '../../support/fixtures.js';

const good = (count) => Array.from({ length: count }, (_, index) => tool(`get_shelf_${index}`));
const evidenceOf = (tools) =>
  evidenceOfListing({ protocolVersion: null, serverInfo: null, capabilities: null, instructions: null, tools }, [
    'a.json',
  ]);

describe('quality', () => {
  it('is the weighted share of the checks that apply, and leans toward the weakest tool', async () => {
    const report = await lint(listing([...good(9), tool('get_dust', { description: undefined })]));
    // With no inputs, 27 points apply, and 15 of them are for the description.
    const weak = 12 / 27;
    expect(report.tools.at(-1).quality).toBeCloseTo(weak * 10, 1);
    expect(report.quality).toBeCloseTo(((36 * (0.7 * ((9 + weak) / 10) + 0.3 * weak) + 4) / 40) * 10, 1);
  });

  it('never rises when a description is padded', async () => {
    const filler = fc.constantFrom(
      'This is a very useful and powerful tool.',
      'Use this tool when you need to.',
      'Use this tool whenever you want to get the user.',
      'Lorem ipsum dolor sit amet, consectetur adipiscing elit.',
      'The quick brown fox jumps over the lazy dog.',
      'It is the best, most reliable and most efficient tool available.',
    );
    const base = fc.constantFrom('Get user.', 'User.', 'GET /users/{id}.', 'Returns the email and role of one user.');
    const rate = async (description) => (await judge(evidenceOf([tool('get_user', { description })]))).quality;
    const property = fc.asyncProperty(
      base,
      fc.array(filler, { minLength: 1, maxLength: 30 }),
      async (text, padding) => {
        expect(await rate([text, ...padding].join(' '))).toBeLessThanOrEqual(await rate(text));
      },
    );
    await fc.assert(property, { seed: 1 });
  });
});

describe('the grade', () => {
  it('is capped at C by any error', async () => {
    const report = await lint(
      listing([...good(30), tool('get_loans', { inputSchema: object({ 'due[before]': string() }) })]),
    );
    expect(report).toMatchObject({ grade: 'C', score: 0.79, cap: 'error' });
  });

  it('is F with no usable tool, and not when one is left', async () => {
    const stub = tool('get_plant', { inputSchema: {} });
    expect(await lint(listing([stub]))).toMatchObject({ grade: 'F', cap: 'no-usable-tool' });
    expect(await test(server([tool('get_plant', { run: () => refuse('Internal error') })]))).toMatchObject({
      grade: 'F',
    });
    expect((await lint(listing([stub, ...good(9)]))).tools.map(({ quality }) => quality)).toEqual([
      3,
      ...Array(9).fill(10),
    ]);
  });

  it('leaves what was not measured as null', async () => {
    const unmeasured = {
      defaultResponseTokens: null,
      duplicatePayload: null,
      errorTokens: null,
      errorGuidance: null,
      selfNoise: null,
    };
    const parts = { validCalls: null, invalidCalls: null, effects: null };
    expect(await lint(listing(good(1)))).toMatchObject({
      parts,
      metrics: unmeasured,
      coverage: { calls: null },
      tools: [{ latencyMs: null }],
    });
    const onlyWrites = server([writer('create_note', 'Saves a new note.', object({ title: string() }, ['title']))]);
    expect(await test(onlyWrites)).toMatchObject({ parts, metrics: unmeasured, coverage: { called: 0 } });
  });

  it('charges one cause the same on a small server and a large one', async () => {
    const outputSchema = { $schema: 'http://json-schema.org/draft-07/schema#', type: 'object' };
    const score = async (count) => (await lint(listing(good(count).map((one) => ({ ...one, outputSchema }))))).score;
    expect(await score(30)).toBe(await score(1));
  });
});

describe('ignoring', () => {
  const broken = (...names) =>
    listing(
      names.map((name) => tool(name, { inputSchema: object({ rows: { type: 'array', description: 'Rows.' } }) })),
    );
  const ignoring = (...keys) => ({ ignores: keys.map((key) => ({ key, reason: 'known' })) });

  it('is by rule and tool, so the same fault in a new tool still counts', async () => {
    const [{ key }] = (await lint(broken('get_a'))).findings;
    expect(await lint(broken('get_a'), ignoring(key))).toMatchObject({
      grade: 'A',
      quality: 10,
      findings: [],
      ignored: [{ key, reason: 'known' }],
    });
    expect(await lint(broken('get_a', 'get_b'), ignoring(key))).toMatchObject({
      grade: expect.not.stringMatching(/[AB]/),
      findings: [{ tools: ['get_b'] }],
    });
  });

  it('takes the key of a whole group, which lapses when the group grows', async () => {
    const names = ['get_a', 'get_b', 'get_c', 'get_d', 'get_e'];
    const one = 'array-items-missing:get_a';
    const [{ key }] = (await lint(broken(...names), ignoring(one))).findings;
    expect((await lint(broken(...names), ignoring(one, key))).findings).toEqual([]);
    expect((await lint(broken(...names, 'get_f'), ignoring(one, key))).findings[0].tools).toContain('get_f');
    expect((await lint(broken(...names, 'get_f'), ignoring('array-items-missing:*'))).findings).toEqual([]);
  });

  it('says when a key matches nothing, unless its rule was not run', async () => {
    const report = await lint(
      broken('get_a'),
      ignoring('array-items-missing:get_a', 'array-items-missing:typo', 'call-failed:get_a'),
    );
    expect(report.unusedIgnores).toEqual(['array-items-missing:typo']);
  });

  it('takes a dismissed failure out of the calls, without making it a pass', async () => {
    const target = server([tool('list_ants'), tool('list_bees', { run: () => refuse('Internal error') })]);
    expect(await test(target, ignoring('call-failed:list_bees'))).toMatchObject({
      grade: 'A',
      coverage: { calls: { passed: 2, failed: 0 } },
    });
  });
});

it('reports a rule that throws as unchecked, and runs the rest', () => {
  const rules = [
    { id: 'broken', check: () => null.x },
    { id: 'sound', severity: 'note', check: () => [{ tool: null, message: 'm', evidence: 'e' }] },
  ];
  expect(runRules({ evidence: {}, tools: [] }, [], rules)).toMatchObject({
    unchecked: [{ rule: 'broken' }],
    causes: [{ key: 'sound' }],
  });
});

it('judges any JSON as a listing, with no rule throwing and every key distinct', async () => {
  const keyword = fc.constantFrom(
    ...'type properties items required $ref $defs anyOf allOf enum default description pattern x-mcp-header __proto__'.split(
      ' ',
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, 0, '', 'object', 'array', '#', '#/properties/type', '#/$defs/%', '('),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(keyword, tie('value'), { maxKeys: 4 }),
    ),
  }));
  const entry = fc.record({
    name: fc.oneof(fc.string({ unit: 'binary' }), value),
    description: value,
    inputSchema: value,
    outputSchema: value,
    annotations: value,
  });
  const property = fc.asyncProperty(fc.array(fc.oneof(entry, value), { maxLength: 3 }), async (tools) => {
    const { unchecked, findings } = await judge(evidenceOf(JSON.parse(JSON.stringify(tools))));
    expect(unchecked).toEqual([]);
    expect(new Set(findings.map(({ key }) => key)).size).toBe(findings.length);
  });
  await fc.assert(property, { seed: 2, numRuns: 500 });
});

it('counts tokens with o200k_base, special tokens as plain text', async () => {
  expect((await judge(evidenceOf([{ name: 'hello world' }]))).metrics.toolListTokens).toBe(8);
  expect((await judge(evidenceOf([tool('get_a', { description: 'Ends with <|endoftext|>' })]))).unchecked).toEqual([]);
});
