// One tool's override as a form.
import { UsageError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { isObject, objectOr, ownValue, parseJson } from '../base/json.js';
import { applyPatch, patchBetween } from '../base/merge-patch.js';
import { listOf } from '../base/text.js';
import type { Report } from '../grade/score/types.js';
import { TOOL_CHECKS } from '../grade/score/weights.js';
import type { Overrides, ToolEdit } from '../mcp/overlay/types.js';
import type { Tool } from '../mcp/protocol/tool.js';
import { stage } from '../overrides/stage.js';
import { scoreSummaryOf, type Workbench } from '../overrides/workbench.js';
import { clashesOf, FIELD_NAMES } from './clashes.js';
import { byName, originalsOf, servedNames } from './tool-views.js';
import type { Appraisal, ToolForm, ToolPageData } from './types.js';

/** Past this many tools, typing scores the one tool and not the whole server. */
const LARGE_SERVER = 150;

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

function formOf(name: string, own: Pick<Tool, 'description' | 'inputSchema' | 'raw'>, edit: ToolEdit = {}): ToolForm {
  return {
    name: edit.name ?? name,
    description: edit.description ?? own.description,
    approval: edit.approval ?? '',
    hidden: edit.hidden ?? false,
    inputSchema: JSON.stringify(applyPatch(own.inputSchema, edit.inputSchema ?? {}), null, 2),
    annotations: applyPatch(objectOr(own.raw).annotations, edit.annotations ?? {}),
    inputs: edit.inputs ?? {},
  };
}

function currentForm(workbench: Workbench, name: string): ToolForm {
  const [chain, edit] = [ownValue(workbench.draft.chains, name), ownValue(workbench.draft.tools, name)];
  if (chain)
    return formOf(name, { ...chain, raw: null, inputSchema: chain.inputSchema ?? {} }, { approval: chain.approval });
  const isDropped = edit && !originalsOf(workbench).has(name);
  return formOf(
    name,
    isDropped ? { description: '', inputSchema: {}, raw: null } : requireOriginal(workbench, name),
    edit,
  );
}

export function toolView(workbench: Workbench, name: string): ToolPageData {
  const chain = ownValue(workbench.draft.chains, name);
  const own = chain ? undefined : originalsOf(workbench).get(name);
  return {
    ...appraisalOf(workbench.lint(), servedNames(workbench).get(name) ?? '', true),
    form: currentForm(workbench, name),
    original: own ? formOf(name, own) : null,
    stale: workbench.stale.find(({ tool }) => tool === name)?.message ?? null,
    steps: chain?.steps.map(({ tool }) => tool) ?? null,
  };
}

function schemaIn({ inputSchema }: ToolForm): JsonObject {
  const schema = parseJson(inputSchema);
  if (isObject(schema)) return schema;
  throw new UsageError('The input schema is not a JSON object.', 'Check its brackets, quotes and commas.');
}

/** What was typed since `base`, laid over the draft as it is now. */
export function rebased(workbench: Workbench, name: string, typed: ToolForm, base: ToolForm): ToolForm {
  const now = currentForm(workbench, name);
  const plain = ['name', 'description', 'approval', 'hidden'] as const;
  const changed = plain.filter((field) => typed[field] !== base[field]);
  const clashes = clashesOf(base, now, typed).map((field) => FIELD_NAMES[field].toLowerCase());
  if (clashes.length > 0)
    throw new UsageError(`The ${listOf(clashes)} was changed elsewhere while you typed.`, 'Choose which to keep.');
  const merged = (pick: (form: ToolForm) => JsonObject): JsonObject =>
    applyPatch(pick(now), patchBetween(pick(base), pick(typed)));
  return {
    ...now,
    ...Object.fromEntries(changed.map((field) => [field, typed[field]])),
    inputSchema: JSON.stringify(merged(schemaIn)),
    annotations: merged((form) => form.annotations),
    inputs: merged((form) => form.inputs) as ToolForm['inputs'],
  };
}

/** Confirms an override for the server as it is now, or removes it. `null` stands for the instructions. */
export function resolved(workbench: Workbench, name: string | null, choice: 'keep' | 'remove'): Overrides {
  const { instructions = null, chains } = workbench.draft;
  if (name === null) return workbench.staged({ instructions: choice === 'keep' ? instructions : null });
  if (choice === 'remove') return draftWith(workbench, name, null);
  const tools = ownValue(chains, name)?.steps.map(({ tool }) => tool) ?? [name];
  return workbench.staged({ tools: Object.fromEntries(tools.map((tool) => [tool, {}])) });
}

/** The draft with this form in place of the tool's edits so far. `null` removes them. */
export function draftWith(workbench: Workbench, name: string, form: ToolForm | null): Overrides {
  if (!form)
    return workbench.staged(
      ownValue(workbench.draft.chains, name) ? { chains: { [name]: null } } : { tools: { [name]: null } },
    );
  const tool = requireOriginal(workbench, name);
  const stale = workbench.stale.find((one) => one.tool === name);
  if (stale) throw new UsageError(stale.message, 'Keep or remove that override first.');
  const schema = schemaIn(form);
  const inputs = Object.fromEntries(Object.entries(form.inputs).filter(([, renamed]) => renamed.trim() !== ''));
  const edit = {
    ...form,
    name: form.name.trim(),
    inputs,
    inputSchema: patchBetween(tool.inputSchema, schema),
    annotations: patchBetween(objectOr(objectOr(tool.raw).annotations), form.annotations),
  };
  const changes = { tools: { [name]: edit } };
  workbench.requireNoSecret(changes);
  return stage(workbench.original, workbench.staged({ tools: { [name]: null } }), changes);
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
