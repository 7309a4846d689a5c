import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  defineRule,
  eachTool,
  formatMarkdown,
  formatReport,
  formatSarif,
  gateFailure,
  judge,
  lint,
  loadEvidence,
  replyText,
  withBaseline,
} from '../../../src/index.js';
import { ROOT } from '../../support/cli.js';
import { findingOf, listing, tool } from '../../support/fixtures.js';

const noTodo = defineRule({
  id: 'acme/no-todo',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary: 'A description was left unfinished.',
  fix: 'Finish it.',
  check: eachTool(({ description }) =>
    description.includes('TODO') ? { message: 'has a TODO.', evidence: description } : null,
  ),
});
const tools = [tool('list_birds', { description: 'Returns the stored birds, newest first. TODO' }), tool('list_trees')];
const linted = (options, listed = tools) => lint(listing(listed), options);

describe('a custom rule', () => {
  it('gives a finding, lowers the part that it names, and is in each format', async () => {
    const [plain, report] = [await linted(), await linted({ customRules: [noTodo] })];
    expect(findingOf(report, 'acme/no-todo')).toMatchObject({
      key: 'acme/no-todo:list_birds',
      message: 'list_birds has a TODO.',
    });
    expect(report.parts.definitions).toBeLessThan(plain.parts.definitions);
    expect(report.parts.cost).toBe(plain.parts.cost);
    expect(formatReport(report)).toMatch(/Rules +1 custom rule/);
    const [{ tool: sarifTool, results }] = JSON.parse(formatSarif(report, 'a.js')).runs;
    const { ruleIndex } = results.find(({ ruleId }) => ruleId === noTodo.id);
    expect(sarifTool.driver.rules[ruleIndex].fullDescription.text).toBe(noTodo.summary);
  });

  it.each([
    ['cost', 'cost'],
    ['none', undefined],
  ])('that is charged to %s lowers %s alone', async (part, lowered) => {
    const [plain, { parts }] = [await linted(), await linted({ customRules: [{ ...noTodo, part }] })];
    expect(Object.keys(parts).filter((name) => parts[name] !== plain.parts[name])).toEqual(lowered ? [lowered] : []);
  });

  it('runs only with the evidence that it needs, and can fail a call', async () => {
    const rule = {
      ...noTodo,
      severity: 'error',
      needs: 'calls',
      part: 'calls',
      check: ({ evidence }) =>
        evidence.calls
          .filter((call) => call.tool === 'list_notes' && call.valid)
          .map((call) => ({ tool: call.tool, message: 'answers.', evidence: replyText(call.reply), calls: [call] })),
    };
    expect(await linted({ customRules: [rule] })).toMatchObject({ unchecked: [] });
    const evidence = await loadEvidence(join(ROOT, 'test/stored/evidence-1-states.json'));
    const [plain, report] = [await judge(evidence), await judge(evidence, { customRules: [rule] })];
    expect(findingOf(report, rule.id).reproduce).toMatch(/^mcp-assay call .*list_notes/);
    expect(report.parts.validCalls).toBeLessThan(plain.parts.validCalls);
  });

  it('cannot change the grade by changing the list of tools', async () => {
    const check = ({ tools }) => tools.splice(0) && [];
    const rule = { id: 'acme/cut', severity: 'note', needs: 'listing', part: 'none', summary: '', fix: '', check };
    const [plain, report] = [await linted({}), await linted({ customRules: [rule] })];
    expect([report.quality, report.tools]).toEqual([plain.quality, plain.tools]);
  });

  it('leaves a metric unmeasured when one of its rules is off', async () => {
    const evidence = await loadEvidence(join(ROOT, 'test/stored/evidence-1-states.json'));
    expect((await judge(evidence)).metrics.annotationAccuracy).toBe(0.86);
    expect((await judge(evidence, { rules: { 'hints-understated': 'off' } })).metrics.annotationAccuracy).toBeNull();
  });

  it.each([
    ['throws', () => JSON.parse('{'), /JSON/],
    ['is async', async () => [], /must return a list of hits/],
    ['leaves the message out', () => [{ tool: null, evidence: '' }], /has no message/],
    ['leaves the evidence out', () => [{ tool: null, message: '' }], /has no evidence/],
    ['returns a hole', () => [null], /has no message/],
  ])('that %s is unchecked, and fails a gate', async (_, check, reason) => {
    const report = await linted({ customRules: [{ ...noTodo, check }] });
    expect(report.unchecked).toEqual([{ rule: noTodo.id, reason: expect.stringMatching(reason) }]);
    expect(gateFailure(report, 'F')).toContain(noTodo.id);
  });

  it('is not called mended when it is taken away', async () => {
    expect(withBaseline(await linted(), await linted({ customRules: [noTodo] })).baseline.fixed).toEqual([]);
  });
});

describe("a rule's level", () => {
  const unnamed = [tool('birds'), tool('list_trees')];

  it('sets the severity of its findings, and with it the cap', async () => {
    expect(await linted({}, unnamed)).toMatchObject({
      grade: 'A',
      findings: [{ rule: 'name-without-verb', severity: 'note' }],
    });
    const report = await linted({ rules: { 'name-without-verb': 'error' } }, unnamed);
    expect(report).toMatchObject({ grade: 'C', findings: [{ severity: 'error' }] });
    expect((await linted({ rules: { 'name-without-verb': 'warn' } }, unnamed)).findings[0].severity).toBe('warning');
  });

  it('switches it off in the open, and leaves its check unmeasured and its finding unmended', async () => {
    const ignores = [{ key: 'name-without-verb:birds', reason: 'A noun will do.' }];
    const report = await linted({ rules: { 'name-without-verb': 'off' }, ignores }, unnamed);
    expect(report).toMatchObject({
      findings: [],
      unusedIgnores: [],
      ruleLevels: [{ rule: 'name-without-verb', level: 'off' }],
    });
    expect(report.tools[0].checks).toContainEqual(expect.objectContaining({ check: 'name-verb', score: null }));
    expect(formatReport(report)).toContain('off: name-without-verb');
    expect(formatMarkdown(report)).toMatch(/Rules: off: name.*verb/);
    expect(withBaseline(report, await linted({}, unnamed)).baseline.fixed).toEqual([]);
  });

  it('takes no part below zero', async () => {
    const report = await linted({ rules: { 'listing-too-large': 'error' }, budgets: { listingTokens: 1 } });
    expect(report.parts.cost).toBe(0);
  });
});

it.each([
  [{ rules: { 'name-without-verbs': 'off' } }, { cure: expect.stringContaining('Did you mean name-without-verb?') }],
  [{ customRules: [{ ...noTodo, id: 'no-todo' }] }, { message: expect.stringContaining('an ID with a prefix') }],
  [{ customRules: [noTodo, noTodo] }, { message: expect.stringContaining('Two custom rules') }],
])('refuses the settings %j', async (options, error) => {
  await expect(linted(options)).rejects.toMatchObject({ name: 'UsageError', ...error });
});
