import { UsageError } from '../../base/errors.js';

type ComparisonMatcher = 'toBeGreaterThan' | 'toBeGreaterThanOrEqual' | 'toBeLessThan' | 'toBeLessThanOrEqual';
type Likeness =
  'toBe' | 'toEqual' | 'toStrictEqual' | 'toContain' | 'toContainEqual' | 'toMatchObject' | 'toBeInstanceOf';
type Property = 'toBeTruthy' | 'toBeFalsy' | 'toBeNull' | 'toBeUndefined' | 'toBeDefined' | 'toBeNaN';

export interface Matchers<R = void>
  extends Record<ComparisonMatcher, (bound: number) => R>,
    Record<Likeness, (expected: unknown) => R>,
    Record<Property, () => R> {
  toMatch(pattern: string | RegExp): R;
  toHaveLength(length: number): R;
  toHaveProperty(path: string | (string | number)[], value?: unknown): R;
  toBeCloseTo(value: number, digits?: number): R;
  toBeOneOf(values: unknown[]): R;
  toSatisfy(test: (value: never) => boolean): R;
  toThrow(expected?: unknown): R;
  /** For a turn, or a list of turns. `input` need only be a part of the call's arguments. */
  toHaveCalledMcp(server: string, tool?: string, input?: object): R;
  /** By the transcript's name: `mcp__server__tool`, or one of the app's own tools. */
  toHaveCalledTool(name: string, input?: object): R;
  not: Matchers<R>;
  resolves: Matchers<Promise<void>>;
  rejects: Matchers<Promise<void>>;
}

const ASYMMETRIC = [
  'any',
  'anything',
  'arrayContaining',
  'objectContaining',
  'stringContaining',
  'stringMatching',
  'closeTo',
] as const;

export interface Expect extends Record<(typeof ASYMMETRIC)[number], (...expected: unknown[]) => unknown> {
  (actual: unknown, message?: string): Matchers;
}

/** The runner puts the matchers here, which keeps their library out of every other use of this package. */
const MATCHERS = Symbol.for('mcp-assay.matchers');
const shared = globalThis as { [MATCHERS]?: Expect };

export function provideMatchers(implementation: Expect): void {
  shared[MATCHERS] = implementation;
}

function provided(): Expect {
  const implementation = shared[MATCHERS];
  if (!implementation) throw new UsageError('expect belongs in a *.eval.ts file.', 'Run it with mcp-assay eval.');
  return implementation;
}

export const expect = Object.assign(
  (actual: unknown, message?: string) => provided()(actual, message),
  Object.fromEntries(ASYMMETRIC.map((name) => [name, (...expected: unknown[]) => provided()[name](...expected)])),
) as unknown as Expect;
