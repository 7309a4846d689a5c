import { isObject, type JsonObject } from '../base/json.js';
import type { Edits, ToolEdit } from '../mcp/overlay/types.js';

export interface DescribedEdit {
  /** By the server's own name. `null` for the instructions. */
  tool: string | null;
  steps: string[];
}

function patchSteps(patch: JsonObject, path: string): string[] {
  const entries = Object.entries(patch);
  const removed = entries.filter(([, value]) => value === null).map(([key]) => key);
  const others = entries.flatMap(([key, value]) => {
    if (value === null || value === undefined) return [];
    return isObject(value) && Object.keys(value).length > 0
      ? patchSteps(value, `${path}.${key}`)
      : `Set ${path}.${key} to ${JSON.stringify(value)}`;
  });
  return [...(removed.length > 0 ? [`Remove ${removed.join(', ')} from ${path}`] : []), ...others];
}

function stepsOf({
  name,
  hidden,
  description,
  approval,
  annotations = {},
  inputSchema = {},
  inputs = {},
}: ToolEdit): string[] {
  return [
    ...(hidden ? ['Stop listing it'] : []),
    ...(name ? [`Rename it to ${name}`] : []),
    ...(description === undefined ? [] : [`Set its description to ${JSON.stringify(description)}`]),
    ...(approval ? [`End its description by asking for the user's approval: ${JSON.stringify(approval)}`] : []),
    ...patchSteps(annotations, 'annotations'),
    ...patchSteps(inputSchema, 'inputSchema'),
    ...Object.entries(inputs).map(
      ([from, to]) => `Rename the input ${from} to ${to}, in the schema and in the handler`,
    ),
  ];
}

/** The edits as steps that an author can take in the server's source. */
export function describeEdits({ instructions, tools = {}, chains = {} }: Edits): DescribedEdit[] {
  return [
    ...(instructions === undefined
      ? []
      : [{ tool: null, steps: [`Set the instructions to ${JSON.stringify(instructions)}`] }]),
    ...Object.entries(tools).map(([tool, edit]) => ({ tool, steps: stepsOf(edit) })),
    ...Object.entries(chains).map(([tool, { description, inputSchema = {}, steps }]) => ({
      tool,
      steps: [
        `Add this tool, described as ${JSON.stringify(description)}, with the input schema ${JSON.stringify(inputSchema)}`,
        ...steps.map(
          (step, index) =>
            `${index === 0 ? 'First' : 'Then'} call ${step.tool} with ${JSON.stringify(step.arguments ?? {})}${step.as ? `, giving ${step.as}` : ''}`,
        ),
      ],
    })),
  ];
}
