import type { JsonObject } from '../../base/json.js';
import { fit } from '../../base/schema/fit.js';
import { placeholderFor } from '../../base/schema/placeholder.js';
import { readingFormOf, whyCallMayAct } from '../effects/reading-calls.js';
import { classOfName, hasUnknownEffect } from '../effects/tool-class.js';
import { type Answer, toolError } from '../protocol/responder.js';
import { type Tool, toolsNamed } from '../protocol/tool.js';
import { refusedArgument } from './statement-guard.js';

export interface ProxiedCall {
  name: string;
  arguments: JsonObject;
}

export interface Policy {
  /** Answers a call in the server's place, or returns `null` to let it through. */
  (call: ProxiedCall, tools: Tool[]): Answer | null | Promise<Answer | null>;
  /** The same for a call that overrides make of the server's own `tools`, on behalf of the served tool `origin`. */
  mapped?(call: ProxiedCall, tools: Tool[], origin: string): Promise<Answer | null>;
}

const refusal = (name: string, reason: string): Answer =>
  toolError(`${name} was not called, because ${reason}. This connection is read-only.`);

/**
 * Lets through the tools and the calls that only read, and the tools in `allow`. With `alsoUnknown`, also listed tools that give no sign.
 * None of them gets a statement that could write.
 */
export function readOnly(allow: string[] = [], alsoUnknown = false): Policy {
  const byArguments = async (call: ProxiedCall, tools: Tool[], origin: string): Promise<Answer | null> => {
    const named = tools.filter(({ name }) => name === call.name);
    const refused = await refusedArgument(call.arguments, named, allow.includes(origin));
    if (!refused) return null;
    const fault = refused.effect === 'writes' ? 'writes' : 'cannot be shown to only read';
    return refusal(origin, `the statement in ${refused.input} ${fault}: ${refused.reason}`);
  };
  const policy: Policy = async (call, tools) => {
    const { name } = call;
    const { kind, reason } = classOfName(name, tools);
    const passes = kind === 'read' || allow.includes(name) || (alsoUnknown && hasUnknownEffect(name, tools));
    if (passes) return byArguments(call, tools, name);
    const [tool, twin] = toolsNamed(name, tools);
    const doubt = tool && !twin && readingFormOf(tool) ? await whyCallMayAct(tool, call.arguments) : reason;
    return doubt === null ? byArguments(call, tools, name) : refusal(name, doubt);
  };
  policy.mapped = byArguments;
  return policy;
}

/** Checks each call against its tool's schema, and sends none. */
export const dry: Policy = ({ name, arguments: args }, tools) => {
  const tool = tools.find((one) => one.name === name);
  if (!tool) return toolError(`There is no tool named ${name}.`);
  const checked = fit(tool.inputSchema, args);
  if (checked.verdict === 'misfit')
    return toolError(`The arguments do not fit the schema${checked.path && ` at ${checked.path}`}: ${checked.reason}`);
  const text = `This is a dry run. The call was accepted, and ${name} was not run, so there is no result.`;
  // A client refuses a success that lacks the structured content which the tool promises.
  const structuredContent = tool.outputSchema ? placeholderFor(tool.outputSchema) : undefined;
  return { result: { content: [{ type: 'text', text }], structuredContent } };
};
