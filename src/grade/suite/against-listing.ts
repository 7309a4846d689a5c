import { readFileSync } from 'node:fs';
import { objectOr } from '../../base/json.js';
import { didYouMean } from '../../base/text.js';
import { whyArgumentsMayAct, whyCallMayAct } from '../../mcp/effects/reading-calls.js';
import { statementInputs } from '../../mcp/effects/statement-inputs.js';
import { classOfName } from '../../mcp/effects/tool-class.js';
import { referencesIn } from '../../mcp/protocol/references.js';
import { requireInputs, requireTools } from '../../mcp/protocol/require.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import { isCall, type Step, type Suite, type ToolStep } from './types.js';

/** Throws a `UsageError` for a misspelt tool or input, with which a step that expects an error would pass. */
export function requireListed(path: string, steps: Step[], tools: Tool[]): void {
  for (const step of steps.filter(isCall)) {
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
  steps.filter(isCall).every((step) => tools.some(({ name }) => name === step.tool));

/** Whether a file is meant for this server: a step names one of its tools, or nearly. */
export function isAbout(suite: Suite, tools: Tool[]): boolean {
  const listed = tools.map(({ name }) => name);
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
