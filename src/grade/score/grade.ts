import { groupBy, round } from '../../base/lists.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import { showsToolBroken } from '../infer/states.js';
import { type Cause, isAmong, type Judgement, toolsIn } from '../rules/findings.js';
import { meanOverTools, type ScoredCall } from './call-scores.js';
import { weightedMean } from './quality.js';
import type { Coverage, Parts, Report } from './types.js';
import { GRADE_FLOORS, GRADES, type Grade, PART_WEIGHTS, PENALTIES, UNUSABLE_RULES } from './weights.js';

/** Scores are given to two places, so this is the highest that stays below a grade's floor. */
const justBelow = (grade: Grade): number => round(GRADE_FLOORS[grade] - 0.01, 2);
/** A listing ten times its budget is worse than one just past it. */
const MAX_OVERRUN_FACTOR = 3;

/**
 * The share of a part that its findings leave. Each rule is charged once, by the share of the tools that it hits, so
 * that a large server is not punished for its size.
 */
function shareLeft(part: keyof typeof PENALTIES, causes: Cause[], toolCount: number): number {
  const charged = causes.flatMap(({ occurrences }) => occurrences).filter(({ rule }) => rule.part === part);
  const perRule = [
    ...groupBy(
      charged.filter(({ severity }) => severity !== 'note'),
      ({ rule }) => rule.id,
    ).values(),
  ];
  return perRule.reduce((left, occurrences) => {
    const { base, spread } =
      PENALTIES[part][occurrences.some(({ severity }) => severity === 'error') ? 'error' : 'warning'];
    const share = occurrences.some(({ tool }) => tool === null) ? 1 : toolsIn({ occurrences }).length / toolCount;
    const [{ overrun = 1 }] = occurrences;
    return left * Math.max(0, 1 - (base + spread * share) * Math.min(Math.sqrt(overrun), MAX_OVERRUN_FACTOR));
  }, 1);
}

export function partsOf(
  tools: Tool[],
  quality: number | null,
  { causes, unchecked, rules }: Judgement,
  calls: ScoredCall[],
  features: Coverage['features'],
): Omit<Parts, 'effects'> {
  const less = (start: number, part: keyof typeof PENALTIES): number => start * shareLeft(part, causes, tools.length);
  // A server with no tools is graded on its resources and prompts.
  if (tools.length === 0 && features) {
    const tried = features.read + features.failed;
    return {
      definitions: round(less(1, 'definitions'), 2),
      validCalls: tried > 0 ? round(features.read / tried, 2) : null,
      invalidCalls: null,
      cost: null,
    };
  }
  const invalid = calls.filter((call) => call.invalid);
  // Refusing an unknown name says too little to stand for a whole part, unless it went wrong.
  const saysEnough = invalid.some(({ call, credit }) =>
    call.purpose === 'unknown-tool' ? credit === 0 : credit !== null,
  );
  const costRules = rules.filter(({ rule, ran }) => ran && rule.part === 'cost').map(({ rule }) => rule.id);
  const hasCost = tools.length > 0 && costRules.length > 0 && !unchecked.some(({ rule }) => costRules.includes(rule));
  return {
    definitions: quality === null ? null : round(less(quality / 10, 'definitions'), 2),
    validCalls: round(meanOverTools(calls.filter((call) => !call.invalid)), 2),
    invalidCalls: saysEnough ? round(meanOverTools(invalid), 2) : null,
    cost: hasCost ? round(less(1, 'cost'), 2) : null,
  };
}

function hasUsableTool(tools: Tool[], { causes }: Judgement, calls: ScoredCall[], failed: string[]): boolean {
  const unusable = causes.filter(({ occurrences }) => isAmong(UNUSABLE_RULES, occurrences[0].rule.id)).flatMap(toolsIn);
  const isSure = (call: ScoredCall): boolean => showsToolBroken(call) && !('doubtful' in call.verdict);
  const broken = new Set([
    ...unusable,
    ...calls
      .filter(isSure)
      .map(({ call }) => call.tool)
      .filter((name) => failed.includes(name)),
  ]);
  return tools.length === 0 || tools.some(({ name }) => !broken.has(name));
}

function joined(parts: Parts, hasUnknownProbes: boolean): number | null {
  const mean = (of: Parts): number | null =>
    weightedMean(Object.entries(PART_WEIGHTS).map(([part, weight]) => ({ weight, score: of[part as keyof Parts] })));
  const [withEffects, without] = [mean(parts), mean({ ...parts, effects: null })];
  // The probes that passed cannot vouch for those that are unknown, so they may then only lower a score.
  return round(hasUnknownProbes && withEffects !== null ? Math.min(withEffects, without ?? 1) : withEffects, 2);
}

export interface Basis {
  tools: Tool[];
  judgement: Judgement;
  calls: ScoredCall[];
  /** The names of the tools whose state is `failed`. */
  failed: string[];
  hasUnknownProbes: boolean;
  /** Whether too few tools are settled for a letter. */
  isThin: boolean;
}

export const NO_GRADE: Pick<Report, 'grade' | 'score' | 'cap'> = { grade: null, score: null, cap: null };

export function gradeOf(
  parts: Parts,
  { tools, judgement, calls, failed, hasUnknownProbes, isThin }: Basis,
): typeof NO_GRADE {
  const earned = joined(parts, hasUnknownProbes);
  const hasError = judgement.causes.some(({ occurrences }) => occurrences[0].severity === 'error');
  if (earned === null || (isThin && !hasError)) return NO_GRADE;
  if (!hasUsableTool(tools, judgement, calls, failed)) return { grade: 'F', score: 0, cap: 'no-usable-tool' };
  const ceiling = hasError ? justBelow('B') : failed.length > 0 ? justBelow('A') : 1;
  const score = Math.min(earned, ceiling);
  const cap = earned <= ceiling ? null : hasError ? 'error' : 'failed-tool';
  return { grade: GRADES.find((grade) => score >= GRADE_FLOORS[grade]) ?? 'F', score, cap };
}
