import { junitXml, type TestCase } from '../../base/output/junit.js';
import { lostName } from '../score/baseline.js';
import type { Report } from '../score/types.js';
import { isAdded } from './baseline.js';
import { locationText } from './test-summary.js';

function casesOf(report: Report): TestCase[] {
  const { problem, tools, findings, incomplete, probes, baseline } = report;
  const serious = findings.filter(({ severity }) => severity !== 'note');
  const faults = serious.map(({ key, severity, message, evidence, fix, reproduce }): TestCase => {
    const known = baseline !== null && !isAdded(baseline, key);
    const detail = [`Seen: ${evidence}`, `Fix: ${fix}`, reproduce].join('\n');
    return {
      group: severity,
      name: key,
      result: known
        ? { element: 'skipped', message: `in the baseline: ${message}` }
        : { element: 'failure', message, detail },
    };
  });
  const blamed = new Set(serious.flatMap((finding) => finding.tools));
  // A tool that is unsettled is listed as such, whatever else was found in it.
  const sound = tools.flatMap(({ name, state, reason, settle }): TestCase[] => {
    if (state === 'unproved' || state === 'held')
      return [
        { group: 'tool', name, result: { element: 'skipped', message: `${state}: ${reason}`, detail: settle ?? '' } },
      ];
    return blamed.has(name) ? [] : [{ group: 'tool', name }];
  });
  const gaps: TestCase[] = [
    ...(incomplete
      ? [
          {
            group: 'server',
            name: 'graded',
            result: { element: 'failure' as const, message: `incomplete: ${incomplete}` },
          },
        ]
      : []),
    ...(baseline?.lost ?? []).map(
      (lost): TestCase => ({
        group: 'baseline',
        name: lostName(lost),
        result: { element: 'failure', message: `no longer shown to work: ${lost.reason}` },
      }),
    ),
  ];
  // A failed probe is among the findings already.
  const probed = (probes ?? [])
    .filter(({ verdict, observed }) => verdict !== 'fail' && !observed)
    .map(
      ({ probe, tool, input, verdict, message }): TestCase => ({
        group: 'probe',
        name: `${probe} ${tool}${input === undefined ? '' : `.${input}`}`,
        result: verdict === 'unknown' ? { element: 'skipped', message } : undefined,
      }),
    );
  const failures = [
    { group: 'server', name: 'assessed', problem },
    ...(report.apps ?? []).map(({ app, problem }) => ({ group: 'app', name: app, problem })),
  ];
  const unassessed = failures.flatMap(({ group, name, problem }): TestCase[] =>
    problem
      ? [
          {
            group,
            name,
            result: {
              element: 'error',
              message: problem.message,
              detail: [...problem.stderr, problem.cure].join('\n'),
            },
          },
        ]
      : [],
  );
  const unchecked = report.unchecked.map(
    ({ rule, reason }): TestCase => ({ group: 'rule', name: rule, result: { element: 'skipped', message: reason } }),
  );
  const tests = (report.tests ?? []).map(
    (test): TestCase => ({
      group: 'test',
      name: test.name,
      result:
        test.outcome === 'pass'
          ? undefined
          : {
              element: test.outcome === 'fail' ? 'failure' : 'skipped',
              message: test.message ?? '',
              detail: [locationText(test), ...test.diff].join('\n'),
            },
    }),
  );
  return [...unassessed, ...tests, ...gaps, ...faults, ...sound, ...probed, ...unchecked];
}

/** Each error and warning is a failure. What was not settled is skipped, and never passed. */
export function formatJUnit(report: Report): string {
  return junitXml(report.server.name ?? 'MCP server', casesOf(report));
}
