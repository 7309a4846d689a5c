import { readFileSync } from 'node:fs';
import { UsageError } from '../../base/errors.js';
import { objectOr, textOf } from '../../base/json.js';
import { didYouMean, listOf } from '../../base/text.js';
import type { Features } from '../../mcp/client/features.js';
import { whyArgumentsMayAct, whyCallMayAct } from '../../mcp/effects/reading-calls.js';
import { statementInputs } from '../../mcp/effects/statement-inputs.js';
import { classOfName } from '../../mcp/effects/tool-class.js';
import { namesOf } from '../../mcp/protocol/pager.js';
import { referencesIn } from '../../mcp/protocol/references.js';
import { requireInputs, requireTools } from '../../mcp/protocol/require.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import { isCall, isToolCall, type Step, type Suite, type ToolStep } from './types.js';

/** Throws a `UsageError` for a misspelt tool or input, with which a step that expects an error would pass. */
export function requireListed(path: string, steps: Step[], tools: Tool[], { prompts = [] }: Features): void {
  const names = namesOf(prompts);
  const stray = steps.filter(isCall).find(({ kind, tool }) => kind === 'prompt' && !names.includes(tool));
  if (stray)
    throw new UsageError(
      `${path}:${stray.lineOf('prompt')} names the prompt ${stray.tool}, which the server does not list.`,
      `${didYouMean(stray.tool, names)}Its prompts: ${listOf(names, 10) || 'none'}.`,
    );
  for (const step of steps.filter(isToolCall)) {
    requireTools(`${path}:${step.lineOf('tool')}`, [step.tool], tools);
    const { fields, inputSchema } = tools.find(({ name }) => name === step.tool) as Tool;
    const known = fields.map(({ name }) => name);
    const isOpen =
      ['additionalProperties', 'patternProperties', 'anyOf', 'oneOf'].some((key) => inputSchema[key]) ||
      !inputSchema.properties;
    // A test may send an unknown input on purpose, to see it refused.
    const isMistake = (name: string): boolean => !isOpen && (!step.expect?.error || didYouMean(name, known) !== '');
    for (const name of Object.keys(objectOr(step.arguments)).filter(isMistake))
      requireInputs(`${path}:${step.lineOf('arguments', name)}`, step.tool, [name], known);
  }
}

export const isListed = (steps: Step[], tools: Tool[]): boolean =>
  steps.filter(isToolCall).every((step) => tools.some(({ name }) => name === step.tool));

/** Whether a file is meant for this server: a step names one of its tools, or nearly. */
export function isAbout(suite: Suite, tools: Tool[], { prompts = [], resources = [] }: Features): boolean {
  const listed = [
    ...tools.map(({ name }) => name),
    ...namesOf(prompts),
    ...resources.map((one) => textOf(objectOr(one).uri)),
  ];
  const text = suite.mistake ? readFileSync(suite.path, 'utf8') : '';
  const named = text.includes('steps')
    ? [...text.matchAll(/\btool["']?:\s*["']?([\w.-]+)/g)].map(([, name = '']) => name)
    : [...suite.setup, ...suite.tests.flatMap(({ steps }) => steps), ...suite.teardown]
        .filter(isCall)
        .map(({ tool }) => tool);
  return named.some((name) => listed.includes(name) || didYouMean(name, listed) !== '');
}

/** Whether a call with these arguments is known only to read. */
export async function onlyReads(
  { tool: name, arguments: sent }: Pick<ToolStep, 'tool' | 'arguments'>,
  tools: Tool[],
): Promise<boolean> {
  const [tool, args] = [tools.find((one) => one.name === name), objectOr(sent)];
  // What a reference puts into a statement is not known beforehand.
  if (!tool || statementInputs(tool).some((input) => referencesIn(args[input]).length > 0)) return false;
  return (await (classOfName(name, tools).kind === 'read' ? whyArgumentsMayAct : whyCallMayAct)(tool, args)) === null;
}
