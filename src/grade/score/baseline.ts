import { appOfClient } from '../../agents/specs/apps.js';
import { groupBy, unique, uniqueBy } from '../../base/lists.js';
import { listOf } from '../../base/text.js';
import type { Comparison, Finding, Place, ProbeResult, Report } from './types.js';

const FIGURES = [
  'toolListTokens',
  'modelTokens',
  'instructionChars',
  'defaultResponseTokens',
  'duplicatePayload',
  'errorTokens',
  'errorGuidance',
  'annotationAccuracy',
  'selfNoise',
] as const;
const RANKS = { note: 0, warning: 1, error: 2 };

/** The key of a group changes when one of its tools is fixed, so findings are compared place by place. */
const placeId = ({ key, path }: Pick<Place, 'key' | 'path'>): string => JSON.stringify([key, path]);
const ranksOf = (findings: Finding[]): Map<string, number> =>
  new Map(
    findings.flatMap(({ severity, places }) =>
      places.map((place): [string, number] => [placeId(place), RANKS[severity]]),
    ),
  );

/** Evidence that is gone may hide a fault. What this run was not asked to measure at all is not lost. */
function lostSince(before: Report, { tools, probes }: Report): Comparison['lost'] {
  const wasProved = new Set(before.tools.filter(({ state }) => state === 'proved').map(({ name }) => name));
  const lostTools = tools
    .filter(({ name, state }) => wasProved.has(name) && state !== null && state !== 'proved')
    .map(({ name, reason }) => ({ tool: name, probe: null, reason: reason ?? 'it fails' }));
  const passed = (probes ? (before.probes ?? []) : []).filter(({ verdict }) => verdict === 'pass');
  const now = groupBy(probes ?? [], ({ probe, tool }) => `${probe} ${tool}`);
  const listed = new Set(tools.map(({ name }) => name));
  const lostProbes = passed.flatMap(({ probe, tool, input, aspect, message }) => {
    // A pass of release 0.1 names no input, and one for any input keeps it.
    const same =
      now.get(`${probe} ${tool}`)?.filter((one) => input === undefined || (one.input ?? input) === input) ?? [];
    // A new failure is reported as a finding. One that the baseline has too must not hide a loss.
    const failedBefore = (one: ProbeResult): boolean =>
      before.probes?.some(
        (old) => old.verdict === 'fail' && old.rule === one.rule && old.tool === tool && old.input === one.input,
      ) ?? false;
    const isKept = same.some((one) =>
      one.verdict === 'fail'
        ? !failedBefore(one)
        : one.verdict === 'pass' && (aspect === undefined ? !one.observed : one.aspect === aspect),
    );
    if (!listed.has(tool) || isKept) return [];
    const reason =
      same.find(({ verdict }) => verdict === 'unknown')?.message ??
      (aspect === undefined ? 'it was not run' : `it is no longer seen that ${message}`);
    return { tool, probe, ...(input !== undefined && { input }), reason };
  });
  return uniqueBy([...lostTools, ...lostProbes], (lost) => lostName(lost));
}

export const lostName = ({ tool, probe, input }: Comparison['lost'][number]): string =>
  probe ? `the ${probe} probe on ${tool}${input === undefined ? '' : `.${input}`}` : tool;

/** The report, with what is new, what is gone and how each figure moved since `before`. */
export function withBaseline(report: Report, before: Report): Report {
  const [known, current] = [ranksOf(before.findings), ranksOf([...report.findings, ...report.ignored])];
  const added: Comparison['added'] = report.findings.flatMap(({ key, severity, places, measuredBy }) => {
    // The findings of probes had no path in release 0.1.
    const rankBefore = (place: Place): number | undefined =>
      known.get(placeId(place)) ?? (measuredBy === 'probes' ? known.get(placeId({ ...place, path: null })) : undefined);
    const fresh = places.filter((place) => (rankBefore(place) ?? -1) < RANKS[severity]);
    return fresh.length > 0 ? { key, severity, places: unique(fresh.map((place) => place.key)) } : [];
  });
  // A server that did not start has fixed nothing, and neither has one that was not probed or shown to an app.
  const wasMeasured = ({ measuredBy, clients }: Finding): boolean =>
    measuredBy === 'apps'
      ? clients.every((client) => report.apps?.some(({ app, problem }) => !problem && app === appOfClient(client)))
      : !measuredBy || report[measuredBy] !== null;
  const wasRun = ({ rule }: Finding): boolean =>
    !report.ruleLevels?.some((one) => one.rule === rule && one.level === 'off') &&
    (!before.customRules?.some(({ id }) => id === rule) || (report.customRules ?? []).some(({ id }) => id === rule));
  const isNowByInput = ({ measuredBy }: Finding, { key, path }: Place): boolean =>
    measuredBy === 'probes' &&
    path === null &&
    report.findings.some(({ places }) => places.some((place) => place.key === key));
  const lost = lostSince(before, report);
  const gone =
    report.problem || report.stopped
      ? []
      : before.findings.filter(
          (finding) =>
            wasRun(finding) &&
            wasMeasured(finding) &&
            finding.places.every((place) => !current.has(placeId(place)) && !isNowByInput(finding, place)),
        );
  const figure = (name: string, was: unknown, after: number | null): Comparison['figures'][number] => ({
    name,
    before: typeof was === 'number' ? was : null,
    after,
  });
  const figures = [
    figure('score', before.score, report.score),
    figure('quality', before.quality, report.quality),
    ...FIGURES.map((name) => figure(name, before.metrics[name], report.metrics[name])),
  ];
  return { ...report, baseline: { added, fixed: gone.map(({ key }) => key), lost, figures } };
}

/** Why the report fails against its baseline, or `null`. A new note is no reason. */
export function baselineFailure({ baseline }: Report): string | null {
  const fresh = baseline?.added.filter(({ severity }) => severity !== 'note').flatMap(({ places }) => places) ?? [];
  const lost = baseline?.lost?.map(lostName) ?? [];
  const reasons = [
    ...(fresh.length > 0
      ? [`New since the baseline: ${fresh.slice(0, 10).join(', ')}${fresh.length > 10 ? ' and more' : ''}.`]
      : []),
    ...(lost.length > 0 ? [`Shown to work in the baseline, and no longer: ${listOf(lost, 10)}.`] : []),
  ];
  return reasons.join(' ') || null;
}
