import type { Problem } from '../../base/errors.js';
import { objectOr, stringOr } from '../../base/json.js';
import { groupBy, median, round, unique, uniqueBy } from '../../base/lists.js';
import { classify } from '../../mcp/effects/tool-class.js';
import type { Version } from '../../mcp/overlay/types.js';
import { definitionTokens, modelFacingTokens } from '../../mcp/protocol/tokens.js';
import { type Tool, toolsOf } from '../../mcp/protocol/tool.js';
import type { Call, Evidence } from '../evidence/types.js';
import { appResultsOf } from '../infer/apps/app-results.js';
import { readsWhen, toolsOfRun } from '../infer/model/server.js';
import { type ToolOutcome, toolOutcomes } from '../infer/states.js';
import { LACKS } from '../infer/verdicts/types.js';
import { allRules, levelsOf, type RuleSettings } from '../rules/configure.js';
import type { RuleContext } from '../rules/core/rule.js';
import { type Budgets, DEFAULT_BUDGETS, type Settings } from '../rules/core/settings.js';
import { type Cause, type Judgement, runRules } from '../rules/findings.js';
import { type ScoredCall, scoreCalls, tally, withoutNonAnswers } from './call-scores.js';
import { callCommand } from './commands.js';
import { cautionFor, commonLack, countStates, featureCoverage, settleStep, shortfallOf } from './coverage.js';
import { effectsScore, probeResults } from './effects.js';
import { NO_COVERAGE } from './empty-report.js';
import { gradeOf, NO_GRADE, partsOf } from './grade.js';
import { defaultResponseTokens, metricsOf } from './metrics.js';
import { type Rated, rateQuality } from './quality.js';
import { byHarm, findingOf } from './ranking.js';
import type { CheckResult, Coverage, Inconclusive, Report, ToolReport } from './types.js';

export interface Ignore {
  key: string;
  reason: string;
  /** @internal The keys that its findings have once overrides have renamed or hidden tools. */
  aliases?: string[];
  /** @internal The same for each version of the project's overrides. Only that of the evidence counts. */
  aliasesUnder?: Partial<Record<Version, string[]>>;
}

const keysOf = ({ key, aliases = [] }: Ignore): string[] => [key, ...aliases];

export interface JudgeOptions extends Partial<Omit<Settings, 'budgets'>>, RuleSettings {
  budgets?: Partial<Budgets>;
  ignores?: Ignore[];
}

/** Grades recorded evidence. It touches no server, and the same evidence always gives the same report. */
export function reportOf(evidence: Evidence, options: JudgeOptions = {}): Report {
  const { profiles = [], listingMode = 'upfront', customRules = [] } = options;
  const served = evidence.overrides?.version;
  const ignores = (options.ignores ?? []).map((one) =>
    served ? { ...one, aliases: one.aliasesUnder?.[served] } : one,
  );
  const ruleLevels = levelsOf(options);
  const tools = toolsOf(evidence.listing);
  const budgets = { ...DEFAULT_BUDGETS, ...options.budgets };
  const context: RuleContext = { evidence, tools, budgets, profiles, listingMode };
  const judgement = runRules(context, ignores.flatMap(keysOf), allRules(options), ruleLevels);
  const quality = rateQuality(tools, judgement);
  const scored = scoreCalls(evidence, judgement);
  const dismissed = scored.filter(({ verdict, credit }) => verdict.outcome === 'fail' && credit !== 0);
  const outcomes = toolOutcomes(evidence, scored, new Set(dismissed.map(({ call }) => call)));
  const calls = withoutNonAnswers(scored, (name) => outcomes.get(name)?.state === 'proved');
  const byTool = groupBy(
    calls.filter(({ call }) => call.purpose !== 'unknown-tool'),
    ({ call }) => call.tool,
  );
  const coverage = { ...coverageOf(evidence, tools, calls, [...outcomes.values()]), ...featureCoverage(evidence) };
  const parts = {
    ...partsOf(tools, quality.quality, judgement, calls, coverage.features),
    effects: round(effectsScore(evidence, judgement), 2),
  };
  const problem = evidence.stopped || (tools.length === 0 && coverage.features) ? null : whyUngraded(tools, calls);
  const shortfall = shortfallOf(coverage);
  const failed = [...outcomes].filter(([, { state }]) => state === 'failed').map(([tool]) => tool);
  const hasUnknownProbes = evidence.probes?.some(({ verdict }) => verdict === 'unknown') ?? false;
  const { grade, score, cap } =
    problem || evidence.stopped
      ? NO_GRADE
      : gradeOf(parts, { tools, judgement, calls, failed, hasUnknownProbes, isThin: shortfall !== null });
  const reasonFor = (cause: Cause): string =>
    ignores.find((one) => keysOf(one).includes(judgement.reasons.get(cause.occurrences[0].key) ?? ''))?.reason ?? '';
  const { name, version } = objectOr(evidence.listing.serverInfo);

  return {
    format: 1,
    server: {
      name: stringOr(name, null),
      version: stringOr(version, null),
      protocolVersion: evidence.listing.protocolVersion,
    },
    grade,
    score,
    quality: round(quality.quality, 1),
    cap,
    problem,
    incomplete:
      grade === null && !problem
        ? [evidence.stopped ? STOPPED[evidence.stopped] : shortfall, commonLack([...outcomes.values()])]
            .filter(Boolean)
            .join(' ') || null
        : null,
    parts,
    coverage,
    tools: toolsOfRun(evidence).map((tool, index) =>
      toolReport(tool, quality.tools[index] as Rated, byTool.get(tool.name) ?? [], outcomes.get(tool.name)),
    ),
    checks: rounded(quality.checks),
    findings: byHarm(judgement.causes, tools.length).map((cause) => findingOf(cause, context)),
    ignored: byHarm(judgement.ignored, tools.length).map((cause) => ({
      ...findingOf(cause, context),
      reason: reasonFor(cause),
    })),
    unusedIgnores: unusedIgnores(judgement, ignores),
    inconclusive: uniqueBy(tools, (tool) => tool.name).flatMap(
      (tool) => inconclusiveOf(evidence, tool, outcomes.get(tool.name)) ?? [],
    ),
    skipped: evidence.skipped.map(({ tool, reason, flag }) => ({ tool, reason, flag })),
    unchecked: judgement.unchecked,
    metrics: metricsOf(evidence, tools, judgement),
    budgets,
    marker: evidence.marker,
    tests: evidence.tests ?? null,
    ...(evidence.serverChecks && { serverChecks: evidence.serverChecks }),
    probes: probeResults(evidence),
    leftBehind: evidence.leftBehind,
    apps: evidence.apps && appResultsOf(evidence),
    overrides: evidence.overrides && { version: evidence.overrides.version, stale: evidence.overrides.stale },
    baseline: null,
    ...(evidence.stopped && { stopped: evidence.stopped }),
    ...(evidence.code && { mainFile: evidence.code.main }),
    ...(customRules.length > 0 && {
      customRules: customRules.map(({ id, severity, summary, fix }) => ({ id, severity, summary, fix })),
    }),
    ...(ruleLevels.length > 0 && { ruleLevels }),
  };
}

const STOPPED = {
  'max-time': 'The run reached its time limit, so this is only what was known by then.',
  interrupted: 'The run was interrupted, so this is only what was known by then.',
};

/** A call that overlapped may have waited for others, so the quickest stands for those. */
function latencyOf(calls: Call[]): number | null {
  const [alone, all] = [calls.filter(({ overlapped }) => !overlapped), calls].map((some) =>
    some.map(({ milliseconds }) => milliseconds),
  );
  return alone?.length ? median(alone) : all?.length ? Math.min(...all) : null;
}

const rounded = (checks: CheckResult[]): CheckResult[] =>
  checks.map((check) => ({ ...check, score: round(check.score, 2) }));
const isSettled = (calls: ScoredCall[]): boolean =>
  calls.some(({ invalid, verdict }) => !invalid && verdict.outcome !== 'inconclusive');

function whyUngraded(tools: Tool[], calls: ScoredCall[]): Problem | null {
  if (tools.length === 0) {
    const cure = 'If it should have some, check its flags and pass the variables that it needs with --env.';
    return { message: 'The server lists no tools, so there is nothing to grade.', cure, stderr: [] };
  }
  const lacks = calls.flatMap(({ invalid, verdict }) =>
    !invalid && verdict.outcome === 'inconclusive' ? (verdict.lacks ?? []) : [],
  );
  const lack = lacks.find((one) => one !== 'client');
  if (!lack || isSettled(calls)) return null;
  const { reason, cure } = LACKS[lacks.includes('credentials') ? 'credentials' : lack];
  const message = `The server was not assessed: ${reason}, and no valid call got through.`;
  return { message, cure: `${cure} To grade the definitions alone, use lint.`, stderr: [] };
}

/** Ignores that dismiss nothing, although their rule had its evidence. */
function unusedIgnores({ reasons, ignored, rules }: Judgement, ignores: Ignore[]): string[] {
  const idle = rules.filter(({ ran }) => !ran).map(({ rule }) => rule.id);
  const used = new Set(ignored.flatMap(({ occurrences }) => occurrences.map(({ key }) => reasons.get(key))));
  return ignores
    .filter((one) => !keysOf(one).some((key) => used.has(key)) && !idle.includes(one.key.split(':')[0] ?? ''))
    .map(({ key }) => key);
}

function coverageOf(evidence: Evidence, tools: Tool[], calls: ScoredCall[], outcomes: ToolOutcome[]): Coverage {
  const count = unique(tools.map(({ name }) => name)).length;
  if (evidence.calls === null) return { ...NO_COVERAGE, tools: count };
  const states = countStates(outcomes);
  const called = unique(
    calls.filter(({ call }) => call.purpose !== 'unknown-tool').map(({ call }) => call.tool),
  ).length;
  return { tools: count, called, settled: states.proved + states.failed, ...states, calls: tally(calls) };
}

function toolReport(
  tool: Tool,
  { quality, checks }: Rated,
  calls: ScoredCall[],
  outcome: ToolOutcome | undefined,
): ToolReport {
  const answered = calls.filter(({ reading }) => reading.status !== 'broken');
  const valid = answered.filter(({ invalid }) => !invalid);
  return {
    name: tool.name,
    class: classify(tool).kind,
    state: outcome?.state ?? null,
    reason: outcome?.reason ?? null,
    settle: outcome ? settleStep(tool, outcome) : null,
    ...(calls.some(({ call }) => call.reads) && { readsWhen: readsWhen(tool) ?? undefined }),
    quality: round(quality, 1),
    tokens: definitionTokens(tool),
    modelTokens: modelFacingTokens(tool),
    checks: rounded(checks),
    calls: calls.length > 0 ? tally(calls) : null,
    latencyMs: round(latencyOf(valid.map(({ call }) => call)), 1),
    defaultResponseTokens: defaultResponseTokens(calls),
  };
}

function inconclusiveOf(evidence: Evidence, tool: Tool, outcome: ToolOutcome | undefined): Inconclusive | null {
  if (!outcome?.call) return null;
  const { call, reason = '', flags = null } = outcome;
  const caution = flags && cautionFor(tool);
  return {
    tool: tool.name,
    arguments: call.arguments,
    reason,
    settle: flags,
    caution,
    reproduce: callCommand(evidence, call),
  };
}
