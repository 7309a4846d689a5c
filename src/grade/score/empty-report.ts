import type { Problem } from '../../base/errors.js';
import { TOOL_STATES } from '../infer/states.js';
import type { Budgets } from '../rules/core/settings.js';
import type { Coverage, Report } from './types.js';

/** An object in which none of these was measured. */
const unmeasured = <const Key extends string>(...keys: Key[]): Record<Key, null> =>
  Object.fromEntries(keys.map((key) => [key, null])) as Record<Key, null>;

export const NO_COVERAGE: Readonly<Coverage> = unmeasured('tools', 'called', 'settled', ...TOOL_STATES, 'calls');

/** The report for a server that could not be started or listed, in which nothing was measured. */
export function emptyReport(problem: Problem, budgets: Budgets): Report {
  return {
    format: 1,
    server: unmeasured('name', 'version', 'protocolVersion'),
    ...unmeasured('grade', 'score', 'quality', 'cap'),
    problem,
    incomplete: null,
    parts: unmeasured('definitions', 'validCalls', 'invalidCalls', 'cost', 'effects'),
    coverage: { ...NO_COVERAGE },
    tools: [],
    checks: [],
    findings: [],
    ignored: [],
    unusedIgnores: [],
    inconclusive: [],
    skipped: [],
    unchecked: [],
    metrics: {
      ...unmeasured('toolListTokens', 'modelTokens'),
      heaviestTools: [],
      ...unmeasured('instructionChars', 'defaultResponseTokens', 'duplicatePayload'),
      ...unmeasured('errorTokens', 'errorGuidance', 'annotationAccuracy', 'selfNoise'),
    },
    budgets,
    marker: null,
    tests: null,
    probes: null,
    leftBehind: [],
    ...unmeasured('apps', 'overrides', 'baseline'),
  };
}
