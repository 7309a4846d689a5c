import { UsageError } from '../../../base/errors.js';
import { isObject, type Json, type JsonObject, parseJson } from '../../../base/json.js';
import { unique } from '../../../base/lists.js';
import { accepts, type InputSlot } from '../../../base/schema/sample.js';
import { didYouMean } from '../../../base/text.js';
import { inputNodes, type Tool } from '../../../mcp/protocol/tool.js';

/** The values that the user supplied: `name` for any tool, and `tool.name` or `tool: { name }` for one. */
export class GivenValues {
  private readonly shared = new Map<string, Json>();
  private readonly byTool = new Map<string, Map<string, Json>>();

  constructor(values: JsonObject, tools: Tool[]) {
    const inputsOf = (tool: Tool): string[] =>
      inputNodes(tool).flatMap((node) => (node.keyword === 'properties' ? [node.name ?? ''] : []));
    const set = (tool: Tool, path: string, value: Json): void => {
      // An input inside another is known by its own name, with or without the way to it.
      const parts = path.replaceAll('[]', '').split('.');
      const name = parts.every((part) => inputsOf(tool).includes(part)) ? (parts.at(-1) ?? path) : path;
      const inputs = unique([...tool.fields.map((field) => field.name), ...inputsOf(tool)]);
      if (!inputs.includes(name)) {
        throw new UsageError(
          `${tool.name} has no input named ${name}.`,
          `${didYouMean(name, inputs)}Its inputs: ${inputs.join(', ') || 'none'}.`,
        );
      }
      this.byTool.set(tool.name, (this.byTool.get(tool.name) ?? new Map()).set(name, value));
    };
    for (const [key, value = null] of Object.entries(values)) {
      const whole = tools.find((tool) => tool.name === key);
      // A tool's name may itself hold dots, so the longest one that fits is meant.
      const [owner] = tools
        .filter((tool) => key.startsWith(`${tool.name}.`))
        .sort((a, b) => b.name.length - a.name.length);
      if (whole && isObject(value)) for (const [name, inner = null] of Object.entries(value)) set(whole, name, inner);
      else if (owner) set(owner, key.slice(owner.name.length + 1), value);
      else if (tools.some((tool) => inputsOf(tool).includes(key))) this.shared.set(key, value);
      else {
        const known = tools.flatMap((tool) => [
          tool.name,
          ...inputsOf(tool).flatMap((name) => [name, `${tool.name}.${name}`]),
        ]);
        throw new UsageError(
          `No tool has an input named ${key}.`,
          `${didYouMean(key, known)}Write name=value or tool.name=value.`,
        );
      }
    }
  }

  /** By `name` or `tool.name`, as `--arg` takes them. */
  flat(): JsonObject {
    const own = [...this.byTool].flatMap(([tool, values]) =>
      [...values].map(([name, value]) => [`${tool}.${name}`, value]),
    );
    return Object.fromEntries([...this.shared, ...own]);
  }

  /** A value for all tools names a record of the user's, and must not steer a read that looks for one of ours. */
  withoutShared(): GivenValues {
    const copy = new GivenValues({}, []);
    for (const [tool, values] of this.byTool) copy.byTool.set(tool, values);
    return copy;
  }

  forTool(tool: Tool, slot: InputSlot): Json | undefined {
    const value = this.byTool.get(tool.name)?.get(slot.name);
    return value === undefined ? undefined : coerce(value, slot);
  }

  /** A value meant for any tool, provided that it suits this slot. */
  forAny(slot: InputSlot): Json | undefined {
    const value = this.shared.get(slot.name);
    const coerced = value === undefined ? undefined : coerce(value, slot);
    return coerced !== undefined && accepts(slot, coerced) ? coerced : undefined;
  }
}

/** A command line has only text, so the schema decides whether `7` is a number, a string or a list of one. */
export function coerce(value: Json, slot: InputSlot): Json {
  if (slot.type === 'string') return typeof value === 'number' ? String(value) : value;
  const parsed = typeof value === 'string' ? (parseJson(value) ?? value) : value;
  if (slot.type !== 'array' || Array.isArray(parsed)) return parsed;
  return accepts(slot, [value]) ? [value] : [parsed];
}
