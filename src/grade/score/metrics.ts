import { largest, mean, round, sum } from '../../base/lists.js';
import { definitionTokens, jsonTokens, modelFacingTokens } from '../../mcp/protocol/tokens.js';
import { hasHints, type Tool } from '../../mcp/protocol/tool.js';
import type { Evidence } from '../evidence/types.js';
import { replyTokens } from '../infer/replies/tokens.js';
import { type JudgedCall, judgeCalls } from '../infer/verdicts/index.js';
import { duplication } from '../rules/calls/payload-duplicated.js';
import { feedReadings } from '../rules/calls/self-noise.js';
import { guidanceForSlip } from '../rules/core/guidance.js';
import { isAmong, type Judgement, toolsIn } from '../rules/findings.js';
import type { Metrics } from './types.js';
import { ANNOTATION_RULES, PROVED_ANNOTATION_RULES } from './weights.js';

const HEAVIEST_SHOWN = 3;

export function defaultResponseTokens(calls: JudgedCall[]): number | null {
  const defaults = calls.filter(
    ({ call, verdict, invalid }) => call.purpose === 'default' && !invalid && verdict.outcome === 'pass',
  );
  return largest(defaults.map(({ call }) => replyTokens(call)));
}

const shareOf = (count: number, total: number): number | null => (total === 0 ? null : round(count / total, 2));

export function metricsOf(evidence: Evidence, tools: Tool[], { causes, unchecked, rules }: Judgement): Metrics {
  const calls = judgeCalls(evidence);
  const slips = calls.filter((call) => call.call.purpose !== 'unknown-tool' && guidanceForSlip(call) !== null);
  const { answered, repeating } = duplication(evidence);
  const feeds = feedReadings(evidence);
  const contradicted = new Set(
    causes
      .filter(({ occurrences }) => isAmong([...ANNOTATION_RULES, ...PROVED_ANNOTATION_RULES], occurrences[0].rule.id))
      .flatMap(toolsIn),
  );
  const idle = [...unchecked.map(({ rule }) => rule), ...rules.filter(({ ran }) => !ran).map(({ rule }) => rule.id)];
  const checked = idle.some((id) => isAmong(ANNOTATION_RULES, id)) ? [] : tools;
  const annotated = checked.filter(hasHints);
  return {
    toolListTokens: jsonTokens(evidence.listing.tools),
    modelTokens: sum(tools.map(modelFacingTokens)),
    heaviestTools: tools
      .map((tool) => ({ name: tool.name, tokens: definitionTokens(tool) }))
      .sort((a, b) => b.tokens - a.tokens)
      .slice(0, HEAVIEST_SHOWN),
    // A bare list of tools does not say whether the server has instructions.
    instructionChars:
      evidence.listing.instructions?.length ?? (evidence.protocol || evidence.listing.serverInfo ? 0 : null),
    defaultResponseTokens: defaultResponseTokens(calls),
    duplicatePayload: shareOf(repeating.length, answered),
    errorTokens: largest(slips.map(({ call }) => replyTokens(call))),
    errorGuidance: round(
      mean(slips.map((call) => Number(['fix-arguments', 'retry'].includes(guidanceForSlip(call) ?? '')))),
      2,
    ),
    annotationAccuracy: shareOf(annotated.filter(({ name }) => !contradicted.has(name)).length, annotated.length),
    selfNoise: shareOf(sum(feeds.map(({ ours }) => ours)), sum(feeds.map(({ entries }) => entries))),
  };
}
