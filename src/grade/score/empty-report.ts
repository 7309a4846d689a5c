import type { Budgets } from '../rules/core/settings.js';
import type { Coverage, Problem, Report } from './types.js';

export const NO_COVERAGE: Readonly<Coverage> = {
  tools: null,
  called: null,
  settled: null,
  proved: null,
  failed: null,
  unproved: null,
  held: null,
  calls: null,
};

/** The report for a server that could not be started or listed, in which nothing was measured. */
export function emptyReport(problem: Problem, budgets: Budgets): Report {
  return {
    format: 1,
    server: { name: null, version: null, protocolVersion: null },
    grade: null,
    score: null,
    quality: null,
    cap: null,
    problem,
    incomplete: null,
    parts: { definitions: null, validCalls: null, invalidCalls: null, cost: null, effects: null },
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
      toolListTokens: null,
      modelTokens: null,
      heaviestTools: [],
      instructionChars: null,
      defaultResponseTokens: null,
      duplicatePayload: null,
      errorTokens: null,
      errorGuidance: null,
      annotationAccuracy: null,
      selfNoise: null,
    },
    budgets,
    marker: null,
    probes: null,
    leftBehind: [],
    apps: null,
    overrides: null,
    baseline: null,
  };
}
