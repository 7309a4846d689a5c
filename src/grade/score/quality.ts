import { groupBy, mean, sum, unique } from '../../base/lists.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import type { Judgement, Occurrence } from '../rules/findings.js';
import { isAmong } from '../rules/findings.js';
import type { CheckResult } from './types.js';
import {
  type QualityCheck,
  SERVER_CHECKS,
  TOOL_CHECKS,
  UNUSABLE_QUALITY,
  UNUSABLE_RULES,
  WEAKEST_TOOL_WEIGHT,
} from './weights.js';

export interface Rated {
  quality: number | null;
  checks: CheckResult[];
}

export interface Quality extends Rated {
  /** In the order of the listing. */
  tools: Rated[];
}

function runCheck(
  check: QualityCheck,
  found: Occurrence[],
  applies: boolean,
  { unchecked, rules }: Judgement,
): CheckResult {
  const hits = found.filter(({ rule }) => isAmong(check.rules, rule.id));
  const measured =
    applies &&
    rules.some(({ rule, ran }) => ran && isAmong(check.rules, rule.id)) &&
    !unchecked.some(({ rule }) => isAmong(check.rules, rule));
  const score =
    hits.length > 0 ? hits.reduce((least, { credit = 0 }) => Math.min(least, credit), 1) : measured ? 1 : null;
  return { check: check.id, weight: check.weight, score, keys: unique(hits.map(({ key }) => key)) };
}

export function weightedMean(items: { weight: number; score: number | null }[]): number | null {
  const measured = items.filter(({ score }) => score !== null);
  const total = sum(measured.map(({ weight }) => weight));
  return total === 0 ? null : sum(measured.map(({ weight, score }) => weight * (score ?? 0))) / total;
}

const outOfTen = (share: number | null): number | null => (share === null ? null : share * 10);

export function rateQuality(tools: Tool[], judgement: Judgement): Quality {
  const byTool = groupBy(
    judgement.causes.flatMap(({ occurrences }) => occurrences),
    ({ tool }) => tool,
  );
  const rated = tools.map((tool): Rated => {
    const found = byTool.get(tool.name) ?? [];
    const checks = TOOL_CHECKS.map((check) => runCheck(check, found, check.appliesTo?.(tool) ?? true, judgement));
    const quality = outOfTen(weightedMean(checks));
    const unusable = found.some(({ rule }) => isAmong(UNUSABLE_RULES, rule.id));
    return { checks, quality: unusable ? Math.min(quality ?? 0, UNUSABLE_QUALITY) : quality };
  });

  const checks = SERVER_CHECKS.map((check) => runCheck(check, byTool.get(null) ?? [], tools.length > 0, judgement));
  const shares = rated.flatMap(({ quality }) => (quality === null ? [] : quality / 10));
  const average = mean(shares);
  if (average === null) return { quality: null, checks, tools: rated };
  const weakest = shares.reduce((a, b) => Math.min(a, b));
  const forTools = {
    weight: sum(TOOL_CHECKS.map(({ weight }) => weight)),
    score: (1 - WEAKEST_TOOL_WEIGHT) * average + WEAKEST_TOOL_WEIGHT * weakest,
  };
  return { quality: outOfTen(weightedMean([forTools, ...checks])), checks, tools: rated };
}
