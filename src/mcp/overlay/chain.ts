import { isObject, type Json, type JsonObject, leaves, objectOr, valuesAt } from '../../base/json.js';
import { readReply, resultText } from '../protocol/reply.js';
import type { Reply } from '../protocol/types.js';
import type { Chain, ChainStep } from './types.js';

const REFERENCE = /\{\{\s*([^{}]*?)\s*\}\}/g;
const WHOLE_REFERENCE = /^\{\{\s*([^{}]*?)\s*\}\}$/;

class NothingThere extends Error {}

export const nameOfStep = ({ as, tool }: ChainStep): string => as ?? tool.replaceAll('.', '_');
export const referencesIn = ({ arguments: args }: ChainStep): string[] =>
  leaves(args).flatMap(({ value }) => [...String(value).matchAll(REFERENCE)].map(([, path = '']) => path));

function lookUp(path: string, scope: JsonObject): Json | undefined {
  const values = valuesAt(scope, path);
  const value = path.includes('*') ? values : values[0];
  // An optional input that was not given is left out of the call.
  if (value === undefined && !path.startsWith('input.')) throw new NothingThere(path);
  return value;
}

/** A text that is one reference takes the value with its type. In a longer one, the value becomes text. */
function filled(template: Json | undefined, scope: JsonObject): Json | undefined {
  if (Array.isArray(template)) return template.map((item) => filled(item, scope)).filter((item) => item !== undefined);
  if (isObject(template))
    return Object.fromEntries(
      Object.entries(template)
        .map(([key, value]) => [key, filled(value, scope)])
        .filter(([, value]) => value !== undefined),
    );
  if (typeof template !== 'string') return template;
  const [, whole] = WHOLE_REFERENCE.exec(template) ?? [];
  if (whole !== undefined) return lookUp(whole, scope);
  return template.replace(REFERENCE, (_, path) => {
    const value = lookUp(path, scope);
    // "/data/{{input.folder}}" without its folder would name all of /data.
    if (value === undefined) throw new NothingThere(path);
    return typeof value === 'string' ? value : JSON.stringify(value);
  });
}

export const failedResult = (text: string): Reply => ({
  kind: 'result',
  result: { content: [{ type: 'text', text }], isError: true },
});

/** Calls each step with the results of those before it, and answers with the last. The first failure ends it. */
export async function runChain(
  { steps, inputSchema }: Chain,
  input: JsonObject,
  call: (tool: string, args: JsonObject) => Promise<Reply>,
): Promise<Reply> {
  const defaults = Object.entries(objectOr(inputSchema?.properties))
    .map(([name, schema]) => [name, objectOr(schema).default])
    .filter(([, value]) => value !== undefined);
  const scope: JsonObject = { input: { ...Object.fromEntries(defaults), ...input } };
  let reply = failedResult('This tool has no steps.');
  for (const [index, step] of steps.entries()) {
    const where = `Step ${index + 1} of ${steps.length} (${step.tool})`;
    const before = index > 0 ? ' The steps before it did run.' : '';
    const last = (): string => (index > 0 ? ` The last answered: ${resultText(reply).slice(0, 500)}` : '');
    try {
      reply = await call(step.tool, objectOr(filled(step.arguments, scope)));
    } catch (error) {
      if (!(error instanceof NothingThere)) throw error;
      return failedResult(`${where} was not run, since there is no ${error.message}.${before}${last()}`);
    }
    const { status, text, data } = readReply(reply);
    if (status === 'broken') return reply;
    if (status !== 'ok') return failedResult(`${where} failed: ${resultText(reply)}${before}`);
    scope[nameOfStep(step)] = { text, lines: text.split(/\r?\n/).filter((line) => line.trim() !== ''), data: data[0] };
  }
  return reply;
}
