import { arrayOr, canonicalJson, isObject, type Json, type JsonObject, objectOr, textOf } from '../base/json.js';
import { groupBy, unique, uniqueBy } from '../base/lists.js';
import { patchBetween } from '../base/merge-patch.js';
import { resolveRef, withoutUnusedDefinitions } from '../base/schema/refs.js';
import { nestsItself } from '../base/schema/rename.js';
import { facetsOf, ownTypes } from '../base/schema/shape.js';
import { objectNodes, walk } from '../base/schema/walk.js';
import { listOf } from '../base/text.js';
import { LIMITS } from '../grade/rules/core/limits.js';
import { repeatsItsEffect } from '../grade/rules/definitions/hints-understated.js';
import type { RuleId } from '../grade/rules/index.js';
import { isUnmarkedRead } from '../mcp/effects/tool-class.js';
import type { ToolEdit } from '../mcp/overlay/types.js';
import type { Tool } from '../mcp/protocol/tool.js';

/** A tool on its way to a fix. */
export interface FixSubject {
  /** As it is served now. */
  tool: Tool;
  /** Its schema with the draft's edits, and with the server's own names for its inputs. */
  schema: JsonObject;
  inputs: Record<string, string>;
  /** The names that other tools have. */
  taken: Set<string>;
}

/** A fix that needs no knowledge of what the tool does, and leaves every valid call valid. */
export interface Fix {
  does: string;
  /** Whether it is sure only where the finding is an error. */
  errorsOnly?: boolean;
  /** Whether it holds only if the author knows that it does. It is then never accepted with all the others. */
  needsConsent?: boolean;
  /** For a finding on the whole server: the tools to edit. */
  picks?(tool: Tool): boolean;
  edit(subject: FixSubject): ToolEdit | null;
}

function editingNodes(change: (node: JsonObject, root: JsonObject, keyword: string | null) => void): Fix['edit'] {
  return ({ schema }) => {
    const copy = structuredClone(schema);
    for (const { schema: node, keyword } of objectNodes(walk(copy))) change(node, copy, keyword);
    return { inputSchema: patchBetween(schema, copy) };
  };
}

function freeName(wanted: string, taken: Set<string>, most: number): string {
  const plain = wanted
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w-]+/g, '_')
    .replace(/^[_-]+|[_-]+$/g, '');
  for (let count = 1; ; count++) {
    const suffix = count === 1 ? '' : `_${count}`;
    const name = plain.slice(0, most - suffix.length).replace(/[_-]+$/, '') + suffix;
    if (!taken.has(name)) return name;
  }
}

/** Leaves room for an app's prefix. */
const SHORT_NAME = 44;

function renamingTool(most: number): Fix['edit'] {
  return ({ tool, taken }) => {
    // A name with no Latin letter in it needs words.
    if (!/[A-Za-z]/.test(tool.name)) return null;
    const name = freeName(tool.name, taken, most);
    taken.add(name);
    return { name };
  };
}

function renameInputs({ tool, inputs, schema }: FixSubject): ToolEdit | null {
  if (nestsItself(schema)) return null;
  const taken = new Set(tool.fields.map(({ name }) => name));
  const refused = [...taken].filter((name) => !LIMITS.inputName.value.test(name));
  if (refused.some((name) => !/[A-Za-z]/.test(name))) return null;
  const renamed = refused.map((name) => {
    const fresh = freeName(name, taken, LIMITS.nameLength.value);
    taken.add(fresh);
    return [Object.keys(inputs).find((original) => inputs[original] === name) ?? name, fresh];
  });
  return { inputs: Object.fromEntries(renamed) };
}

const requiredOf = (root: JsonObject, schema: Json | undefined): string[] =>
  unique(facetsOf(root, schema, ['allOf']).flatMap(({ required }) => arrayOr(required).map(textOf)));

/** A copy whose branches can be taken apart: what refers into one refers to `$defs`. */
function withFreeBranches(schema: JsonObject): JsonObject {
  const copy = structuredClone(schema);
  const definitions = { ...objectOr(copy.$defs) };
  const keys = new Map<string, string>();
  for (const { schema: node } of objectNodes(walk(copy))) {
    // A merge patch reads a null as "remove".
    if (node.const === null) Object.assign(node, { const: undefined, enum: [null] });
    const ref = textOf(node.$ref);
    if (!/^#\/(any|one|all)Of\//.test(ref)) continue;
    const key = keys.get(ref) ?? freeName('shared', new Set(Object.keys(definitions)), SHORT_NAME);
    keys.set(ref, key);
    definitions[key] = resolveRef(copy, ref);
    node.$ref = `#/$defs/${key}`;
  }
  return JSON.parse(JSON.stringify(keys.size > 0 ? { ...copy, $defs: definitions } : copy));
}

/** One object with every branch's inputs. It takes all that the union took, and its description keeps the union's rule. */
function flattenRoot({ schema: original, tool, inputs }: FixSubject): ToolEdit {
  const schema = withFreeBranches(original);
  const { oneOf, anyOf, allOf, ...rest } = schema;
  const declared = facetsOf(schema, schema).flatMap(({ properties }) => Object.entries(objectOr(properties)));
  const properties = [...groupBy(declared, ([name]) => name)].map(([name, group]) => {
    const forms = uniqueBy(
      group.map(([, form]) => form ?? {}),
      canonicalJson,
    );
    return [name, forms.length === 1 ? forms[0] : { anyOf: forms }];
  });
  const branches = [...arrayOr(oneOf), ...arrayOr(anyOf)].map((branch) => requiredOf(schema, branch));
  const required = unique([
    ...requiredOf(schema, schema),
    ...(branches[0] ?? []).filter((name) => branches.every((names) => names.includes(name))),
  ]);
  const choices = unique(
    branches.map((names) =>
      listOf(
        names.filter((name) => !required.includes(name)).map((name) => inputs[name] ?? name),
        20,
      ),
    ),
  );
  const flat = {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(properties),
    required: required.length > 0 ? required : undefined,
  };
  const rule =
    choices.length > 1 && !choices.includes('')
      ? `Give ${oneOf ? 'exactly' : 'at least'} one of these: ${choices.join('; ')}.`
      : '';
  return {
    inputSchema: patchBetween(original, flat),
    description: rule ? `${tool.description} ${rule}`.trim() : undefined,
  };
}

/** By the rule whose findings each one fixes. */
export const FIXES: Partial<Record<RuleId, Fix>> = {
  'schema-root-union': { does: 'Make the root one object with all the inputs.', edit: flattenRoot },
  'schema-root-type': {
    does: 'Add "type": "object" to the root.',
    edit: ({ schema }) => (schema.type === undefined ? { inputSchema: { type: 'object' } } : null),
  },
  'definitions-unused': {
    does: 'Remove the $defs that the schema never uses.',
    edit: ({ schema }) => ({ inputSchema: patchBetween(schema, withoutUnusedDefinitions(schema)) }),
  },
  'array-items-missing': {
    does: 'Add "items": {}, which allows any element.',
    edit: editingNodes((node, root, keyword) => {
      const lacksItems =
        ownTypes(node).includes('array') && facetsOf(root, node).every(({ items }) => items === undefined);
      if (lacksItems && keyword !== 'not' && keyword !== 'if') node.items = {};
    }),
  },
  'map-admits-no-keys': {
    does: 'Let the map take keys.',
    edit: editingNodes((node) => {
      const hasKeys = [node.properties, node.patternProperties].some(
        (keys) => isObject(keys) && Object.keys(keys).length > 0,
      );
      if (node.propertyNames && node.additionalProperties === false && !hasKeys) node.additionalProperties = true;
    }),
  },
  'input-name-refused': { does: 'Rename the input, and map it back for the server.', edit: renameInputs },
  'name-characters': {
    does: 'Rename the tool with letters, digits, _ and -.',
    edit: renamingTool(LIMITS.nameLength.value),
  },
  'name-too-long': {
    does: `Cut the name to ${SHORT_NAME} characters.`,
    errorsOnly: true,
    edit: renamingTool(SHORT_NAME),
  },
  'read-only-contradicted': {
    does: 'Set readOnlyHint to false.',
    errorsOnly: true,
    edit: () => ({ annotations: { readOnlyHint: false } }),
  },
  'hints-understated': {
    does: 'Mark the tool as destructive, and take back any hint that says otherwise.',
    edit: ({ tool }) => ({
      annotations: {
        destructiveHint: true,
        readOnlyHint: tool.hints.readOnly ? false : undefined,
        idempotentHint: tool.hints.idempotent && repeatsItsEffect(tool) ? false : undefined,
      },
    }),
  },
  'annotations-missing': {
    does: 'If you know that they change nothing, mark these as read-only:',
    needsConsent: true,
    picks: isUnmarkedRead,
    edit: () => ({ annotations: { readOnlyHint: true } }),
  },
  'read-marked-destructive': {
    does: 'If you know that it changes nothing, mark it as read-only.',
    needsConsent: true,
    edit: () => ({ annotations: { readOnlyHint: true, destructiveHint: null } }),
  },
};

export type WordsFor = 'description' | 'inputs' | 'name' | 'instructions';

/** Findings that only words can fix, by what the words are for. */
export const WORDED: Partial<Record<RuleId, WordsFor>> = {
  'description-missing': 'description',
  'description-repeats-name': 'description',
  'description-is-route': 'description',
  'description-without-purpose': 'description',
  'description-weak-lead': 'description',
  'description-markup': 'description',
  'description-long': 'description',
  'description-cut': 'description',
  'input-undescribed': 'inputs',
  'name-without-verb': 'name',
  'name-too-long': 'name',
  'name-characters': 'name',
  'instructions-too-long': 'instructions',
};
