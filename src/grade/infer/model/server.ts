import { ownValue, textOf } from '../../../base/json.js';
import { memoize, unique, uniqueBy } from '../../../base/lists.js';
import { readingFormOf } from '../../../mcp/effects/reading-calls.js';
import { classify } from '../../../mcp/effects/tool-class.js';
import { isListTool, subjectOf } from '../../../mcp/effects/verbs.js';
import { type Tool, toolsOf } from '../../../mcp/protocol/tool.js';
import type { Confidence, ToolModel, ToolSettings } from '../../evidence/model.js';
import type { Call, Evidence } from '../../evidence/types.js';
import { type InputModel, inputsOf } from './inputs.js';

export const withSettings = (tools: Tool[], settings: Record<string, ToolSettings>): Tool[] =>
  tools.map((tool) => {
    const declared = ownValue(settings, tool.name);
    return declared ? { ...tool, declared } : tool;
  });

/** The tools of a run, with what its user said of them. */
export const toolsOfRun: (evidence: Evidence) => Tool[] = memoize(({ listing, model = [] }: Evidence) => {
  const declared = model.flatMap(({ name, declared }) => (declared ? [[name, declared]] : []));
  return declared.length === 0 ? toolsOf(listing) : withSettings(toolsOf(listing), Object.fromEntries(declared));
});

/** Which calls read, for a tool that can do more. */
export function readsWhen(tool: Tool): string | null {
  const form = classify(tool).kind === 'read' ? null : readingFormOf(tool);
  if (!form) return null;
  if (form?.isOmitted) return `${form.input} is left out`;
  return form.choices
    ? `${form.input} is ${form.choices.map(textOf).join(' or ')}`
    : `${form.input} holds a statement that only reads`;
}

function confidenceOf(tool: Tool): Confidence {
  const { kind } = classify(tool);
  if (tool.declared?.effect || tool.hints.readOnly === (kind === 'read')) return kind === 'unknown' ? 'low' : 'high';
  return kind === 'unknown' ? 'low' : 'medium';
}

/** What is inferred about each tool. `answered` are the calls that brought data, which confirm where a value comes from. */
export function modelOf(tools: Tool[], answered: Call[] | null = null): ToolModel[] {
  const models = new Map(uniqueBy(tools, ({ name }) => name).map((tool) => [tool.name, tool]));
  const givers = new Map<string, string>();
  const products = new Map<string, string[]>();
  for (const call of answered ?? []) {
    const tool = models.get(call.tool);
    for (const { slot, thing } of tool ? inputsOf(tool).filter(({ use }) => use !== 'search') : []) {
      const from = call.inputs.find(({ path }) => path === slot.path || path === `${slot.path}[]`)?.from;
      if (from === undefined) continue;
      givers.set(JSON.stringify([call.tool, slot.path]), from);
      if (thing) products.set(from, unique([...(products.get(from) ?? []), thing]));
    }
  }
  return [...models.values()].map((tool): ToolModel => {
    const { kind, reason } = classify(tool);
    const subject = subjectOf(tool) ?? null;
    const describe = ({ slot, use, thing, reason, confidence }: InputModel): ToolModel['inputs'][number] => {
      const from = givers.get(JSON.stringify([tool.name, slot.path]));
      const of = use === 'scope' || use === 'key' ? (thing ?? null) : null;
      return from === undefined || confidence === 'high'
        ? { path: slot.path, use, of, reason, confidence }
        : { path: slot.path, use, of, reason: `a value from ${from} brought data`, confidence: 'high' };
    };
    return {
      name: tool.name,
      effect: kind,
      reason,
      confidence: confidenceOf(tool),
      readsWhen: readsWhen(tool),
      subject,
      inputs: inputsOf(tool).map(describe),
      produces: products.get(tool.name) ?? (answered === null && subject && isListTool(tool) ? [subject] : []),
      ...(tool.declared && { declared: tool.declared as ToolSettings }),
    };
  });
}
