import { dirname, resolve } from 'node:path';
import type { JsonObject } from '../base/json.js';
import { mapStrings } from '../base/json.js';
import { MASK } from '../base/secrets/secrets.js';
import { excerpt, printableJson } from '../base/text.js';
import { wordsOf } from '../base/words.js';
import type { Call, Evidence } from '../grade/evidence/types.js';
import { draftRead } from '../grade/explore/arguments/read-draft.js';
import { knowledgeOf } from '../grade/explore/values/knowledge.js';
import { nonAnswerOf } from '../grade/infer/replies/answers.js';
import { isBuiltToFail, succeeded } from '../grade/infer/replies/outcome.js';
import type { Report } from '../grade/score/types.js';
import type { TestsFile } from '../grade/suite/schema.js';
import { withoutChanging } from '../grade/suite/steady.js';
import { OF_THE_MOMENT } from '../lexicon/records.js';
import { literal } from '../mcp/protocol/references.js';
import { plainResult } from '../mcp/protocol/reply.js';
import { toolsOf } from '../mcp/protocol/tool.js';
import { type Strictness, stepsFor } from './steps.js';
import { testsText } from './tests-text.js';

type Test = NonNullable<TestsFile['tests']>[number];

const HEADING = 'Run these with: mcp-assay test. Each step calls a tool, and expect says what must come back.';
const MAX_CHAIN = 3;

/** From the form that says most to the one that is likeliest to pass. */
export const FORMS: Strictness[] = ['values', 'shape'];

/** A first test for each tool, made of the calls that a run has seen work. */
export class StarterTests {
  /** By the name of a test, how often it has failed on a fresh process. */
  private readonly failures = new Map<string, number>();
  private readonly calls: Call[];

  constructor(
    private readonly report: Report,
    private readonly evidence: Evidence,
    private readonly path: string,
  ) {
    this.calls = (evidence.calls ?? []).filter(
      (call) =>
        !isBuiltToFail(call) &&
        call.purpose !== 'probe' &&
        succeeded(call) &&
        !JSON.stringify(call.arguments).includes(MASK),
    );
  }

  /** A test that fails asks for less the next time, and then becomes a gap. */
  noteFailure(name: string): void {
    this.failures.set(name, (this.failures.get(name) ?? 0) + 1);
  }

  /** `build` is a command to run first. */
  text(build?: string): string {
    const { tools } = this.report;
    const tests = [...new Map(tools.map((tool) => [tool.name, tool])).values()]
      .filter(({ state }) => state !== 'held')
      .map((tool) => this.testOf(tool));
    const held = tools.filter(({ state }) => state === 'held');
    const notes = held.flatMap(({ name }) => [
      `- name: ${printableJson(`${name} works`)}`,
      '  steps:',
      `    - { tool: ${printableJson(name)}, arguments: ${printableJson(this.sampleFor(name))} }`,
    ]);
    const intro = ['These tools change data, so nothing has called them. A test runs as it is written.'];
    const file = { ...(build && { setup: [{ run: build }] }), tests };
    return testsText(file, HEADING, held.length > 0 ? [...intro, ...notes] : [])
      .replace(/^# (- name| {2})/gm, '  # $1')
      .replace(/^tests: \[\]$/m, 'tests:');
  }

  private testOf({ name: tool, state, reason }: Report['tools'][number]): Test {
    const name = `${tool} answers`;
    const own = this.calls.filter((call) => call.tool === tool);
    const call =
      own.find((one) => nonAnswerOf(one, this.evidence.calls?.filter((other) => other.tool === tool) ?? []) === null) ??
      own[0];
    const form = FORMS[this.failures.get(name) ?? 0];
    if (state === 'proved' && call && form) {
      const chain = this.chainTo(call, form);
      // Which record heads a list, or is next in line, changes with the data and the clock.
      const mayMove = chain.length > 1 || wordsOf(tool).some((word) => OF_THE_MOMENT.has(word));
      const steps = stepsFor(chain, resolve(dirname(this.path)), mayMove ? 'shape' : form);
      const needed = steps.filter((step, at) => step.as || at === steps.length - 1);
      return { name, steps: needed.map((step) => (step.as ? { ...step, expect: undefined } : step)) };
    }
    const why = state === 'proved' ? 'its call did not work a second time' : (reason ?? 'it fails');
    const skip = `TODO: give it real arguments and an expect, then delete this line (${excerpt(why, 120)})`;
    return { name, skip, steps: [{ tool, arguments: this.sampleFor(tool) }] };
  }

  /** The call, after those that its values came from. */
  private chainTo(call: Call, form: Strictness, depth = 0): Call[] {
    const before = this.calls.slice(0, this.calls.indexOf(call));
    const sources = call.inputs.flatMap(({ from, path }) => {
      const value = String([call.arguments[path.replace(/\[\]$/, '')]].flat()[0]);
      // A plain ID is written out, since the first of a list is another record once the data has grown.
      if (form === 'values' && withoutChanging(value) === value) return [];
      return before.find((one) => one.tool === from && plainResult(one.reply).text.includes(value)) ?? [];
    });
    return [
      ...new Set([...(depth < MAX_CHAIN ? sources.flatMap((one) => this.chainTo(one, form, depth + 1)) : []), call]),
    ];
  }

  private sampleFor(name: string): JsonObject {
    const tools = toolsOf(this.evidence.listing);
    const tool = tools.find((one) => one.name === name);
    return tool ? mapStrings(draftRead(tool, knowledgeOf(tools)).arguments, literal, (key) => key) : {};
  }
}
