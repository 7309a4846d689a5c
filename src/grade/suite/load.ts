import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { checked, withoutBlanks } from '../../base/checked.js';
import { UsageError } from '../../base/errors.js';
import { parseData, readText } from '../../base/files.js';
import { isObject, type Json } from '../../base/json.js';
import { didYouMean, listOf } from '../../base/text.js';
import { nameOfStep, referencesIn } from '../../mcp/protocol/references.js';
import { flawOfExpectation, flawOfPattern } from './match.js';
import { type CallStep, type CommandStep, type FeatureStep, type TestsFile, testsSchema } from './schema.js';
import { isCall, type LineOf, type Step, type Suite, type TestsSource, type ToolStep } from './types.js';

/** What a reference may start with, beside the name of an earlier step. */
export const BUILT_IN_NAMES = ['env', 'folder', 'lbrace'];
const RESULT_PARTS = ['text', 'lines', 'data'];

/** YAML with the line of each part. */
export function withLines(text: string): { document: Document; lineAt(node: unknown): number; lineOf: LineOf } {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { merge: true, lineCounter });
  const lineAt = (node: unknown): number => lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line;
  const lineOf: LineOf = (...steps) => {
    let [node, line]: [unknown, number] = [document.contents, 1];
    for (const step of steps) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      if (pair ?? node) line = lineAt(pair?.key ?? node);
    }
    return line;
  };
  return { document, lineAt, lineOf };
}

/** A number that would lose digits, such as 007, is kept as text, since it is likely an ID. */
async function parseWithLines(text: string, path: string): Promise<{ data: Json; lineOf: LineOf }> {
  const { document, lineAt, lineOf } = withLines(text);
  const data = await parseData(text, path, [
    'YAML',
    async () => {
      const [problem] = [...document.errors, ...document.warnings];
      if (problem) throw problem;
      visit(document, {
        Scalar(_, node) {
          if (typeof node.value === 'number' && /^0[\dx]|^\d{16}/.test(node.source ?? '')) node.value = node.source;
        },
        Pair(_, { key }) {
          if (!isScalar(key))
            throw new Error(`a reference such as "{{made.data.id}}" needs its quotes at line ${lineAt(key)}`);
        },
      });
      return document.toJS();
    },
  ]);
  return { data, lineOf };
}

const refuse = (path: string, line: number, message: string, cure: string): never => {
  throw new UsageError(`${path}:${line}: ${message}`, cure);
};

/** Refuses what would make a step pass or fail for no reason of the server's. */
export function checkStep(path: string, step: ToolStep, known: Map<string, string[]>): void {
  const { expect, capture = {} } = step;
  const flaws = [
    ...Object.entries(capture).map(([name, pattern]) => ({ at: ['capture', name], flaw: flawOfPattern(pattern) })),
    { at: ['expect'], flaw: flawOfExpectation(expect ?? {}) },
  ];
  for (const { at, flaw } of flaws)
    if (flaw) refuse(path, step.lineOf(...at, ...flaw.path), flaw.message, 'See docs/tests.md for what expect takes.');

  for (const key of ['tool', 'arguments', 'elicit', 'expect'] as const)
    for (const reference of referencesIn(step[key] as Json)) {
      const [name = '', part = ''] = reference.split(/[.[]/);
      if (name === 'env' && !/^env\.\w+$/.test(reference))
        refuse(path, step.lineOf(key), `{{${reference}}} names no variable.`, 'Write it as in {{env.API_KEY}}.');
      const parts = known.get(name);
      const names = parts ?? [...known.keys(), ...BUILT_IN_NAMES];
      if (parts ? !parts.includes(part) : !BUILT_IN_NAMES.includes(name))
        refuse(
          path,
          step.lineOf(key),
          `{{${reference}}} names ${parts ? `no part of ${name}` : 'no earlier step'}.`,
          `${didYouMean(parts ? part : name, names)}Known there: ${listOf(names, 10)}. For a plain {{, write {{lbrace}}{.`,
        );
    }
  if (BUILT_IN_NAMES.includes(step.as ?? ''))
    refuse(path, step.lineOf('as'), `${step.as} is a reserved name.`, 'Choose another.');
  known.set(nameOfStep(step), [...RESULT_PARTS, ...Object.keys(capture)]);
}

function checkSuite({ path, setup, tests, teardown }: Suite): void {
  const twin = tests.find(({ name }, at) => tests.findIndex((one) => one.name === name) < at);
  if (twin) refuse(path, twin.line, `another test is also named "${twin.name}".`, 'Rename one of them.');
  const ofSetup = new Map<string, string[]>();
  for (const step of setup.filter(isCall)) checkStep(path, step, ofSetup);
  for (const steps of [...tests.map((test) => test.steps), teardown]) {
    const known = new Map(ofSetup);
    for (const step of steps.filter(isCall)) checkStep(path, step, known);
  }
}

function asked(step: CallStep | FeatureStep | CommandStep): Omit<ToolStep, 'lineOf'> | CommandStep {
  if ('resource' in step) return { as: 'resource', ...step, kind: 'resource', tool: step.resource };
  if ('prompt' in step) return { ...step, kind: 'prompt', tool: step.prompt };
  return 'tool' in step ? { ...step, kind: 'tool' } : step;
}

/** Steps as a file has them, each with its line. */
export const stepsAt = (steps: TestsFile['setup'], lineOf: LineOf, where: PropertyKey[]): Step[] =>
  (steps ?? []).map((step, at) => ({ ...asked(step), lineOf: (...inner) => lineOf(...where, at, ...inner) }));

/** Reads a tests file, or throws a `UsageError` with the line of its first mistake. */
export async function loadSuite(source: TestsSource, text: string = readText(source.path)): Promise<Suite> {
  const { path } = source;
  const { data, lineOf } = await parseWithLines(text, path);
  const file = checked(
    testsSchema,
    isObject(data) ? withoutBlanks(data) : (data ?? {}),
    (at) => `${path}:${lineOf(...at)}`,
    'tests',
  );
  if (!isObject(data) || !['tests', 'setup', 'teardown'].some((key) => key in data))
    refuse(path, 1, 'there is no test and no setup.', 'Add one, or delete the file.');
  const located = (steps: TestsFile['setup'], ...where: PropertyKey[]): Step[] => stepsAt(steps, lineOf, where);
  const suite: Suite = {
    ...source,
    setup: located(file.setup, 'setup'),
    teardown: located(file.teardown, 'teardown'),
    tests: (file.tests ?? []).map(({ name, skip, steps }, at) => ({
      name,
      line: lineOf('tests', at),
      skip: skip === true ? 'it is marked skip' : skip || null,
      steps: located(steps, 'tests', at, 'steps'),
    })),
  };
  const snapshot = suite.teardown.filter(isCall).find(({ expect }) => expect?.snapshot);
  if (snapshot)
    refuse(path, snapshot.lineOf('expect', 'snapshot'), 'a teardown keeps no snapshot.', 'Move it to a test.');
  checkSuite(suite);
  return suite;
}
