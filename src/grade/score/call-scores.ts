import { groupBy, mean } from '../../base/lists.js';
import type { Evidence } from '../evidence/types.js';
import { type JudgedCall, judgeCalls } from '../infer/verdicts/index.js';
import type { Judgement } from '../rules/findings.js';
import type { Tally } from './types.js';
import { WARNED_CALL_CREDIT } from './weights.js';

export interface ScoredCall extends JudgedCall {
  /** From 0 to 1. `null` when the call was inconclusive, or failed only by a finding that the user has dismissed. */
  credit: number | null;
}

export function scoreCalls(evidence: Evidence, { causes }: Judgement): ScoredCall[] {
  const pointed = causes
    .flatMap(({ occurrences }) => occurrences)
    .flatMap((hit) => (hit.calls ?? []).map((call) => ({ call, hit })));
  const byCall = groupBy(pointed, ({ call }) => call);
  return judgeCalls(evidence).map((judged) => {
    const { call, verdict } = judged;
    const hits = (byCall.get(call) ?? []).map(({ hit }) => hit);
    // Size is paid for in the cost part, and not here again.
    const severities = hits
      .filter(({ rule }) => rule.part === 'calls' || rule.part === 'effects')
      .map(({ severity }) => severity);
    const failed =
      (severities.includes('error') && verdict.outcome !== 'inconclusive') ||
      (verdict.outcome === 'fail' && hits.some(({ rule }) => rule.id === verdict.fault));
    if (failed || verdict.outcome !== 'pass') return { ...judged, credit: failed ? 0 : null };
    return { ...judged, credit: severities.includes('warning') ? WARNED_CALL_CREDIT : 1 };
  });
}

/** A reply with no error earns nothing for a tool that never gave a real answer. */
export const withoutNonAnswers = (calls: ScoredCall[], isProved: (tool: string) => boolean): ScoredCall[] =>
  calls.map((one) => (!one.invalid && one.credit !== 0 && !isProved(one.call.tool) ? { ...one, credit: null } : one));

/** Each tool counts once, however many calls its schema gave rise to. */
export function meanOverTools(calls: ScoredCall[]): number | null {
  const perTool = [...groupBy(calls, ({ call }) => call.tool).values()].map((group) =>
    mean(group.flatMap(({ credit }) => credit ?? [])),
  );
  return mean(perTool.filter((share) => share !== null));
}

export function tally(calls: ScoredCall[]): Tally {
  const count = (test: (credit: number | null) => boolean): number => calls.filter(({ credit }) => test(credit)).length;
  return {
    passed: count((credit) => credit !== null && credit > 0),
    failed: count((credit) => credit === 0),
    inconclusive: count((credit) => credit === null),
  };
}
