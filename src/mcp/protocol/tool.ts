import { isObject, type Json, type JsonObject, objectOr, stringOr } from '../../base/json.js';
import { groupBy, memoize } from '../../base/lists.js';
import { type Field, fieldsOf } from '../../base/schema/shape.js';
import { shareBudget } from '../../base/schema/time-budget.js';
import { type ObjectNode, objectNodes, walk } from '../../base/schema/walk.js';
import type { Listing } from './types.js';

/** One entry of a listing, in a form that is safe to read however broken the entry is. */
export interface Tool {
  /** `#3` for a third entry that has no name. */
  name: string;
  description: string;
  /** `{}` when the entry has no schema object. */
  inputSchema: JsonObject;
  outputSchema: JsonObject | null;
  hints: { readOnly?: boolean; destructive?: boolean; idempotent?: boolean };
  /** @internal The top-level inputs. */
  fields: Field[];
  /** @internal What the user says of it, which wins over what is inferred. */
  declared?: { effect?: 'read' | 'write' | 'risky'; subject?: string; inputs?: Record<string, string> };
  /** As it was sent. */
  raw: Json;
}

export const toolsOf: (listing: Listing) => Tool[] = memoize((listing: Listing) => {
  const tools = listing.tools.map((raw, index) =>
    isObject(raw) && stringOr(raw.name, '') ? namedTool(raw) : toolOf(raw, index),
  );
  shareBudget(tools.flatMap(({ inputSchema, outputSchema }) => [inputSchema, outputSchema ?? inputSchema]));
  return tools;
});

/** A listing with one edit shares its other entries with the last, and with them all that was worked out about each. */
const namedTool = memoize((raw: JsonObject) => toolOf(raw));

export function toolOf(raw: Json, index = 0): Tool {
  const entry = objectOr(raw);
  const annotations = objectOr(entry.annotations);
  const hint = (value: unknown): boolean | undefined => (typeof value === 'boolean' ? value : undefined);
  const inputSchema = objectOr(entry.inputSchema);
  return {
    name: stringOr(entry.name, '') || `#${index + 1}`,
    description: stringOr(entry.description, ''),
    inputSchema,
    outputSchema: isObject(entry.outputSchema) ? entry.outputSchema : null,
    hints: {
      readOnly: hint(annotations.readOnlyHint),
      destructive: hint(annotations.destructiveHint),
      idempotent: hint(annotations.idempotentHint),
    },
    fields: fieldsOf(inputSchema, inputSchema),
    raw,
  };
}

const byName = memoize((tools: Tool[]) => groupBy(tools, ({ name }) => name));

/** A listing may hold one name twice. `tools` must not change afterwards. */
export const toolsNamed = (name: string, tools: Tool[]): Tool[] => byName(tools).get(name) ?? [];

export function hasName(tool: Tool): boolean {
  return objectOr(tool.raw).name === tool.name;
}

/** Whether the input schema says anything at all. `{"type": "object"}` does: the tool takes no input. */
export function describesInput({ inputSchema }: Tool): boolean {
  return ['type', 'properties', '$ref', 'anyOf', 'oneOf', 'allOf'].some((keyword) => keyword in inputSchema);
}

export const inputNodes: (tool: Tool) => ObjectNode[] = memoize((tool: Tool) => objectNodes(walk(tool.inputSchema)));

export const hasHints = ({ hints }: Tool): boolean => Object.values(hints).some((hint) => hint !== undefined);
