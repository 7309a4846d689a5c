import { UsageError } from '../base/errors.js';
import { isObject, objectOr, ownValue, parseJson } from '../base/json.js';
import { groupBy, memoize } from '../base/lists.js';
import { applyPatch, patchBetween } from '../base/merge-patch.js';
import type { Report } from '../grade/score/types.js';
import { TOOL_CHECKS } from '../grade/score/weights.js';
import { applyOverrides } from '../mcp/overlay/apply.js';
import type { Overrides } from '../mcp/overlay/types.js';
import { type Tool, toolsOf } from '../mcp/protocol/tool.js';
import { servedVersion } from '../overrides/file.js';
import { stage } from '../overrides/stage.js';
import { scoreSummaryOf, type Workbench } from '../overrides/workbench.js';
import { joinedFindings } from '../project/metrics.js';
import type { Opened } from './session.js';
import type { Appraisal, Overview, ToolForm, ToolPageData, ToolRow } from './types.js';

/** Past this many tools, typing scores the one tool and not the whole server. */
const LARGE_SERVER = 150;

const servedOf = memoize(({ original, draft }: Workbench) => applyOverrides(original, draft));
const byName = memoize(({ tools }: Report) => new Map(tools.map((tool) => [tool.name, tool])));
const originalsOf = memoize(({ original }: Workbench) => new Map(toolsOf(original).map((tool) => [tool.name, tool])));

/** By the server's own name, the one that agents see. */
const servedNames = memoize(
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
  return [...originalsOf(workbench).keys(), ...Object.keys(draft.chains ?? {})].map((name) => {
    const servedAs = servedNames(workbench).get(name) ?? name;
    const edit = ownValue(draft.tools, name);
    const rated = edit?.hidden ? undefined : byName(workbench.lint()).get(servedAs);
    const state = ownValue(draft.chains, name) ? 'chained' : edit?.hidden ? 'hidden' : edit ? 'edited' : 'original';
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
    const ignored = [report, project.test?.report, project.apps?.report].flatMap((one) => one?.ignored ?? []);
    return {
      draft: {
        original,
        current: scoreSummaryOf(report),
        unpublished,
        version: servedVersion(workbench.file)?.number ?? null,
        stale,
      },
      findings: all.map(({ key, severity, message, fix, evidence, tools }) => ({
        key,
        severity,
        message,
        fix,
        evidence,
        tools,
        suggestion: suggestions.find((one) => one.key === key) ?? null,
      })),
      ignored: [...new Map(ignored.map(({ key, message, reason }) => [key, { key, message, reason }])).values()],
      tools: toolRows(workbench, all, project.test?.report),
    };
  },
);

function appraisalOf(report: Report, name: string, isWhole: boolean): Appraisal {
  const rated = byName(report).get(name);
  const checks = (rated?.checks ?? []).flatMap(({ check, score }) =>
    score === null ? [] : { title: TOOL_CHECKS.find(({ id }) => id === check)?.title ?? check, score },
  );
  return {
    quality: rated?.quality ?? null,
    tokens: rated?.modelTokens ?? null,
    checks,
    server: isWhole ? scoreSummaryOf(report) : null,
  };
}

function requireOriginal(workbench: Workbench, name: string): Tool {
  const tool = originalsOf(workbench).get(name);
  if (!tool) throw new UsageError(`The server has no tool named ${name}.`, 'Choose one from the list.');
  return tool;
}

export function toolView(workbench: Workbench, name: string): ToolPageData {
  const chain = ownValue(workbench.draft.chains, name);
  const edit = ownValue(workbench.draft.tools, name) ?? {};
  const own = chain ? { ...chain, raw: null, inputSchema: chain.inputSchema ?? {} } : requireOriginal(workbench, name);
  const form: ToolForm = {
    name: edit.name ?? name,
    description: edit.description ?? own.description,
    approval: edit.approval ?? chain?.approval ?? '',
    hidden: edit.hidden ?? false,
    inputSchema: JSON.stringify(applyPatch(own.inputSchema, edit.inputSchema ?? {}), null, 2),
    annotations: applyPatch(objectOr(own.raw).annotations, edit.annotations ?? {}),
    inputs: edit.inputs ?? {},
  };
  return {
    ...appraisalOf(workbench.lint(), servedNames(workbench).get(name) ?? '', true),
    form,
    steps: chain?.steps.map(({ tool }) => tool) ?? null,
  };
}

/** The draft with this form in place of the tool's edits so far. `null` removes them. */
export function draftWith(workbench: Workbench, name: string, form: ToolForm | null): Overrides {
  if (!form)
    return workbench.staged(
      ownValue(workbench.draft.chains, name) ? { chains: { [name]: null } } : { tools: { [name]: null } },
    );
  const tool = requireOriginal(workbench, name);
  const schema = parseJson(form.inputSchema);
  if (!isObject(schema))
    throw new UsageError('The input schema is not a JSON object.', 'Check its brackets, quotes and commas.');
  const inputs = Object.fromEntries(Object.entries(form.inputs).filter(([, renamed]) => renamed.trim() !== ''));
  const edit = {
    ...form,
    name: form.name.trim(),
    inputs,
    inputSchema: patchBetween(tool.inputSchema, schema),
    annotations: patchBetween(objectOr(objectOr(tool.raw).annotations), form.annotations),
  };
  return stage(workbench.original, workbench.staged({ tools: { [name]: null } }), { tools: { [name]: edit } });
}

export function preview(workbench: Workbench, name: string, form: ToolForm): Appraisal {
  const draft = draftWith(workbench, name, form);
  const isWhole = workbench.original.tools.length <= LARGE_SERVER;
  const alone = { ...workbench.original, tools: [requireOriginal(workbench, name).raw] };
  return appraisalOf(
    workbench.lint(draft, isWhole ? workbench.original : alone),
    form.hidden ? '' : form.name.trim(),
    isWhole,
  );
}
