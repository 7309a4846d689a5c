import { ownValue } from '../base/json.js';
import { groupBy, memoize, unique } from '../base/lists.js';
import type { Report } from '../grade/score/types.js';
import { applyOverrides } from '../mcp/overlay/apply.js';
import { toolsOf } from '../mcp/protocol/tool.js';
import { servedVersion } from '../overrides/file.js';
import { scoreSummaryOf, type Workbench } from '../overrides/workbench.js';
import { joinedFindings } from '../project/metrics.js';
import type { Opened } from './session.js';
import type { Overview, ToolRow } from './types.js';

const servedOf = memoize(({ original, draft }: Workbench) => applyOverrides(original, draft));
export const byName = memoize(({ tools }: Report) => new Map(tools.map((tool) => [tool.name, tool])));
export const originalsOf = memoize(
  ({ original }: Workbench) => new Map(toolsOf(original).map((tool) => [tool.name, tool])),
);

/** By the server's own name, the one that agents see. */
export const servedNames = memoize(
  (workbench: Workbench) =>
    new Map(
      [...servedOf(workbench).routes].map(([served, route]) => ['tool' in route ? route.tool.name : served, served]),
    ),
);

function toolRows(workbench: Workbench, findings: { tools: string[] }[], tested: Report | undefined): ToolRow[] {
  const { draft } = workbench;
  const counts = groupBy(
    findings.flatMap(({ tools }) => tools),
    (name) => name,
  );
  const names = unique([...originalsOf(workbench).keys(), ...Object.keys({ ...draft.tools, ...draft.chains })]);
  return names.map((name) => {
    const servedAs = servedNames(workbench).get(name) ?? name;
    const edit = ownValue(draft.tools, name);
    const rated = edit?.hidden ? undefined : byName(workbench.lint()).get(servedAs);
    const own = edit?.hidden ? 'hidden' : edit ? 'edited' : 'original';
    const state = ownValue(draft.chains, name) ? 'chained' : originalsOf(workbench).has(name) ? own : 'dropped';
    const called = tested && (byName(tested).get(servedAs) ?? byName(tested).get(name));
    return {
      name,
      servedAs,
      state,
      class: rated?.class ?? null,
      outcome: called?.state ? { state: called.state, reason: called.reason, settle: called.settle } : null,
      quality: rated?.quality ?? null,
      tokens: rated?.modelTokens ?? null,
      findings: counts.get(servedAs)?.length ?? 0,
    };
  });
}

/** The draft's own findings, and those that calls and apps showed, which only a new run can clear. */
export const toolsOverview = memoize(
  ({ project, workbench }: Opened): Pick<Overview, 'draft' | 'findings' | 'ignored' | 'tools'> => {
    if (!workbench) return { draft: null, findings: [], ignored: [], tools: [] };
    const report = workbench.lint();
    const { original, suggestions, unpublished, stale } = workbench.report();
    const tested = project.test && workbench.lint(null, project.test.evidence.listing);
    const isOfListing = ({ key }: { key: string }): boolean => tested?.findings.some((one) => one.key === key) ?? false;
    const observed = joinedFindings(project.test?.report ?? null, project.apps?.report ?? null).filter(
      (finding) => !isOfListing(finding),
    );
    const all = joinedFindings({ ...report, findings: [...report.findings, ...observed] }, null);
    const dismissedBy = (key: string): Report['ignored'] =>
      [report, project.test?.report, project.apps?.report].flatMap((one) =>
        !one || one.unusedIgnores.includes(key) ? [] : one.ignored,
      );
    return {
      draft: {
        original,
        current: scoreSummaryOf(report),
        unpublished,
        version: servedVersion(workbench.file)?.number ?? null,
        stale,
      },
      findings: all.map(({ key, rule, severity, message, fix, evidence, source, tools, places }) => ({
        key,
        rule,
        severity,
        message,
        fix,
        evidence,
        source,
        tools,
        places: places.map(({ path, ...place }) => place),
        suggestion: suggestions.find((one) => one.key === key) ?? null,
      })),
      ignored: (project.judging.ignores ?? []).map(({ key, reason }) => ({
        key,
        reason,
        message:
          dismissedBy(key).find((one) => one.reason === reason && one.rule === key.split(':')[0])?.message ?? null,
      })),
      tools: toolRows(workbench, all, project.test?.report),
    };
  },
);
