import {
  ASYMMETRIC_MATCHERS_OBJECT,
  chai,
  customMatchers,
  type ExpectStatic,
  equals,
  GLOBAL_EXPECT,
  getState,
  iterableEquality,
  JestAsymmetricMatchers,
  JestChaiExpect,
  JestExtend,
  setState,
  subsetEquality,
} from '@vitest/expect';
import { UsageError } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { listOf } from '../../base/text.js';
import type { ToolEvent } from '../store/attempt.js';
import type { Turn } from './evals.js';
import type { Expect } from './expect.js';
import { refuseMisspelt } from './offered.js';

interface Match {
  pass: boolean;
  message(): string;
}

function calledMatch(given: Turn | Turn[], what: string, isIt: (call: ToolEvent) => boolean, input?: object): Match {
  const turns = [given].flat();
  if (!turns.every((turn) => Array.isArray(turn?.toolCalls)))
    throw new UsageError('That matcher takes a turn.', 'Pass it what await c.send() gives.');
  const calls = turns.flatMap(({ toolCalls }) => toolCalls);
  const pass = calls.some(
    (call) => isIt(call) && (!input || equals(call.input, input, [iterableEquality, subsetEquality])),
  );
  const wanted = input ? `${what} with ${JSON.stringify(input)}` : what;
  const made =
    listOf(
      unique(calls.map((call) => (input && isIt(call) ? `${call.tool} ${JSON.stringify(call.input)}` : call.tool))),
      5,
    ) || 'no tool';
  return {
    pass,
    message: () =>
      pass ? `expected no call of ${wanted}` : `expected a call of ${wanted}, and the agent called ${made}`,
  };
}

for (const plugin of [JestExtend, JestChaiExpect, JestAsymmetricMatchers]) chai.use(plugin);
chai.config.truncateThreshold = 160;

const built = Object.assign(
  (actual: unknown, message?: string) => chai.expect(actual, message),
  chai.expect,
  Reflect.get(globalThis, ASYMMETRIC_MATCHERS_OBJECT),
) as ExpectStatic;
built.getState = () => getState(built);
setState({ assertionCalls: 0 }, built);
// Under a test runner, the global one is the runner's own.
if (!Reflect.has(globalThis, GLOBAL_EXPECT)) Reflect.set(globalThis, GLOBAL_EXPECT, built);
(chai.expect as unknown as { extend(target: ExpectStatic, matchers: object): void }).extend(built, {
  ...customMatchers,
  toHaveCalledMcp(this: { isNot: boolean }, turn: Turn | Turn[], server: string, tool?: string, input?: object) {
    if (this.isNot) for (const one of [turn].flat()) refuseMisspelt(one, server, tool);
    return calledMatch(
      turn,
      tool ? `${server}/${tool}` : `the server ${server}`,
      ({ mcp }) => mcp?.server === server && (!tool || mcp.tool === tool),
      input,
    );
  },
  toHaveCalledTool: (turn: Turn, name: string, input?: object) =>
    calledMatch(turn, name, ({ tool }) => tool === name, input),
});

export const expect = built as unknown as Expect;
