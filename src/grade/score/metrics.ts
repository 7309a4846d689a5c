import { largest, round, sum } from '../../base/lists.js';
import { definitionTokens, jsonTokens, modelFacingTokens } from '../../mcp/protocol/tokens.js';
import { hasHints, type Tool } from '../../mcp/protocol/tool.js';
import type { Evidence } from '../evidence/types.js';
import type { Guidance } from '../infer/replies/error-guidance.js';
import { replyTokens } from '../infer/replies/tokens.js';
import { type JudgedCall, judgeCalls } from '../infer/verdicts/index.js';
import { duplication } from '../rules/calls/payload-duplicated.js';
import { feedReadings } from '../rules/calls/self-noise.js';
import { guidanceForSlip } from '../rules/core/guidance.js';
import { isAmong, type Judgement, toolsIn } from '../rules/findings.js';
import type { Metrics, Portion } from './types.js';
import { ANNOTATION_RULES, PROVED_ANNOTATION_RULES } from './weights.js';

const HEAVIEST_SHOWN = 3;

const defaultsAmong = (calls: JudgedCall[]): JudgedCall[] =>
  calls.filter(({ call, verdict, invalid }) => call.purpose === 'default' && !invalid && verdict.outcome === 'pass');

export const defaultResponseTokens = (calls: JudgedCall[]): number | null =>
  largest(defaultsAmong(calls).map(({ call }) => replyTokens(call)));

const largestOf = (calls: JudgedCall[]): string | null =>
  calls.toSorted((a, b) => replyTokens(b.call) - replyTokens(a.call))[0]?.call.tool ?? null;

const shareOf = ({ count, total }: Portion): number | null => (total === 0 ? null : round(count / total, 2));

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
  const saying = (guidance: Guidance): number => slips.filter((call) => guidanceForSlip(call) === guidance).length;
  const errors = {
    fix: saying('fix-arguments'),
    retry: saying('retry'),
    ask: saying('ask-user'),
    none: saying('none'),
  };
  const details = {
    largestResponse: largestOf(defaultsAmong(calls)),
    largestError: largestOf(slips),
    duplicatePayload: { count: repeating.length, total: answered },
    errorGuidance: { count: errors.fix + errors.retry, total: slips.length },
    annotationAccuracy: {
      count: annotated.filter(({ name }) => !contradicted.has(name)).length,
      total: annotated.length,
    },
    selfNoise: { count: sum(feeds.map(({ ours }) => ours)), total: sum(feeds.map(({ entries }) => entries)) },
    errors,
  };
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
    duplicatePayload: shareOf(details.duplicatePayload),
    errorTokens: largest(slips.map(({ call }) => replyTokens(call))),
    errorGuidance: shareOf(details.errorGuidance),
    annotationAccuracy: shareOf(details.annotationAccuracy),
    selfNoise: shareOf(details.selfNoise),
    details,
  };
}
