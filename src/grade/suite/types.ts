import type { UsageError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { referencesIn } from '../../mcp/protocol/references.js';
import type { CallStep, CommandStep } from './schema.js';

/** Gives the line of a step, or of a key inside it. */
export type LineOf = (...path: PropertyKey[]) => number;

/** A step that asks the server. `tool` is the name of the tool or the prompt, or the URI of the resource. */
export type ToolStep = CallStep & {
  kind: 'tool' | 'resource' | 'prompt';
  lineOf: LineOf;
  /** The name in the file, where overrides may serve the tool under another. */
  writtenAs?: string;
};
export type Step = ToolStep | (CommandStep & { lineOf: LineOf });

export interface Test {
  name: string;
  line: number;
  skip: string | null;
  steps: Step[];
}

export interface TestsSource {
  path: string;
  /** Whether it was named, or belongs to the target. Any other gets no shell and no variable, and only reads unless writes are allowed. */
  isTrusted: boolean;
}

/** A file of tests, read and checked. */
export interface Suite extends TestsSource {
  setup: Step[];
  teardown: Step[];
  tests: Test[];
  /** Why a file that nobody named could not be read. */
  mistake?: UsageError;
}

/** Why a step failed. Each line of `diff` starts with `-` for what was expected, `+` for what came, or a space. */
export interface Failure {
  line: number;
  message: string;
  diff: string[];
}

export const isCall = (step: Step): step is ToolStep => 'tool' in step;
export const isToolCall = (step: Step): step is ToolStep => isCall(step) && step.kind === 'tool';
export const variablesOf = (step: Step): string[] =>
  referencesIn(
    isCall(step) ? [step.tool, step.elicit ?? null, step.arguments ?? null, (step.expect ?? null) as Json] : null,
  ).flatMap((path) => /^env\.(.+)/.exec(path)?.[1] ?? []);
export const stepsOf = ({ setup, tests, teardown }: Suite): Step[] => [
  ...setup,
  ...tests.flatMap(({ steps, skip }) => (skip === null ? steps : [])),
  ...teardown,
];
