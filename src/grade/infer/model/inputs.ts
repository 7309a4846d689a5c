import { objectOr, ownValue, stringOr } from '../../../base/json.js';
import { memoize } from '../../../base/lists.js';
import { type InputSlot, slotOf } from '../../../base/schema/sample.js';
import { fieldsOf } from '../../../base/schema/shape.js';
import { escapeRegExp } from '../../../base/text.js';
import { sentencesOf, stemsOf, wordsOf } from '../../../base/words.js';
import { MAKES_A_FILE, NAMES_A_FILE, NAMES_A_FOLDER, RELATIVE_TO, TAKES_A_FILE } from '../../../lexicon/files.js';
import * as lexicon from '../../../lexicon/inputs.js';
import { BEFORE_OR_AFTER } from '../../../lexicon/inputs.js';
import { ID_WORDS, type InputRole } from '../../../lexicon/roles.js';
import { languageOf, readingFormOf } from '../../../mcp/effects/reading-calls.js';
import { isAddressRole, isKeyRole, roleOf, topInputs } from '../../../mcp/effects/roles.js';
import { namesOutput } from '../../../mcp/effects/side-effects.js';
import { statementInputs } from '../../../mcp/effects/statement-inputs.js';
import { classify } from '../../../mcp/effects/tool-class.js';
import { isListTool, subjectOf, wordingOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Confidence, InputUse } from '../../evidence/model.js';

/** What an input is for. Its `role` is the kind of value that it takes. */
export interface InputModel {
  slot: InputSlot;
  role: InputRole;
  required: boolean;
  use: InputUse;
  /** The kind of thing that it would name: `note` for `note_id`, and the tool's subject for a bare `id`. */
  thing: string | undefined;
  /** For a container such as a database or a table, how far inside the others it lies. */
  depth: number | null;
  reason: string;
  confidence: Confidence;
}

const FORM_WORDS = new Set([...ID_WORDS, 'name', 'title']);

function thingOf(tool: Tool, { name }: InputSlot): string | undefined {
  const words = stemsOf(name);
  // `mark_done` says only in its description what its ID is of.
  const [described] = words.join() === 'id' ? stemsOf(lexicon.RECORD_WITH_ID.exec(tool.description)?.[1] ?? '') : [];
  if (described && !wordingOf(tool).nouns.includes(described) && classify(tool).action === 'change') return described;
  // The parent of a subtask is a task.
  const [, whole] = lexicon.PART_OF.exec(subjectOf(tool) ?? '') ?? [];
  if (whole && words.join() === 'parent,id') return whole;
  return FORM_WORDS.has(words.at(-1) ?? '')
    ? (words.at(-2) ?? subjectOf(tool) ?? words.find((word) => word === 'key'))
    : words.at(-1);
}

/** `max_price` and `max_tokens` do not say how many records to return. */
function countsRecords(tool: Tool, { name, type, schema }: InputSlot): boolean {
  const words = stemsOf(name).join(' ');
  return (
    /number|integer/.test(type) &&
    (lexicon.COUNTS.test(words) || words === `max ${subjectOf(tool)}`) &&
    !lexicon.NO_PROMISE.test(stringOr(schema.description, ''))
  );
}

type Use = [InputUse, Confidence, reason: string];

function useOf(
  tool: Tool,
  { slot, role, required, thing, depth }: Omit<InputModel, 'use' | 'reason' | 'confidence'>,
): Use {
  const { name, path, type, schema } = slot;
  const words = stemsOf(name).join(' ');
  const byName = (use: InputUse): Use => [use, 'medium', 'by its name'];
  const declared = ownValue(tool.declared?.inputs, name);
  if (declared) return [declared as InputUse, 'high', 'the config says so'];
  const form = classify(tool).kind === 'read' ? null : readingFormOf(tool);
  if (form?.choices && form.input === path) return ['switch', 'high', 'some of its choices act'];
  if (languageOf(tool, slot) || statementInputs(tool).includes(path))
    return ['statement', 'high', 'a database runs it'];
  if (role === 'path' && namesOutput(slot)) return ['output', 'medium', 'it names where to write'];
  if (countsRecords(tool, slot)) return byName('limit');
  if (type !== 'boolean' && lexicon.TURNS_PAGES.test(words)) return byName('cursor');
  const isOrder = lexicon.SORTS.test(words) || lexicon.SORT_DIRECTION.test(words);
  // As text, `desc` is a description.
  const isDescription = lexicon.DESCENDING.test(words) && type === 'string' && !schema.enum;
  if (isOrder && !isDescription && role !== 'path' && (!required || schema.enum)) return byName('sort');
  if (type === 'boolean') return ['flag', 'high', 'it is a boolean'];
  if (type === 'object')
    return lexicon.CONDITIONS.test(words) && !schema.properties
      ? byName('filter')
      : ['other', 'low', 'it is an object'];
  const isOwnKind = thing === subjectOf(tool) && !isListTool(tool);
  if (depth !== null && !schema.enum && !isOwnKind) return ['scope', 'medium', `a ${thing} holds other things`];
  if (role === 'query' && !schema.enum) return byName('search');
  if (required && isKeyRole(role))
    return isListTool(tool) && thing !== subjectOf(tool)
      ? ['scope', 'low', 'it names what is listed from']
      : byName('key');
  if (required)
    return type === 'string' && role === 'other' && !schema.enum ? ['key', 'low', 'it is required'] : NOTHING;
  if (isKeyRole(role) && !isListTool(tool)) return byName('key');
  if (lexicon.SETS_UP.test(words)) return ['other', 'medium', 'it sets up the connection'];
  const isBound = role === 'limit' && isListTool(tool) && lexicon.BOUNDS_A_NUMBER.test(words);
  const mayFilter =
    isBound ||
    schema.enum !== undefined ||
    ['other', 'id', 'name', 'email', 'text'].includes(role) ||
    BEFORE_OR_AFTER.test(words);
  return mayFilter && !lexicon.SHAPES_THE_REPLY.test(words) && (role === 'email' || !isAddressRole(role))
    ? ['filter', 'low', 'it is optional']
    : NOTHING;
}

const NOTHING: Use = ['other', 'low', 'nothing says what it is for'];

/** For a container such as a database or a table, how far inside the others it lies. */
export function depthOf(thing: string): number | null {
  const level = lexicon.CONTAINERS.findIndex((words) => words.has(thing));
  return level === -1 ? null : level;
}

const modelsOf = memoize((_tool: Tool) => new Map<string, InputModel>());

/** An input at any depth. One inside an object or an array counts as required unless `required` says otherwise. */
export function inputModelOf(tool: Tool, slot: InputSlot, required = true): InputModel {
  const key = `${required} ${slot.type} ${slot.path}`;
  const known = modelsOf(tool).get(key);
  if (known) return known;
  const [role, thing] = [roleOf(slot), thingOf(tool, slot)];
  const canName =
    role !== 'path' && slot.type !== 'object' && slot.type !== 'array' && (slot.type === 'string' || role === 'id');
  const facts = { slot, role, required, thing, depth: canName ? depthOf(thing ?? '') : null };
  const [guessed, confidence, reason] = useOf(tool, facts);
  const isField =
    guessed === 'filter' && confidence === 'low' && classify(tool).kind !== 'read' && !readingFormOf(tool);
  const model = { ...facts, use: isField ? 'other' : guessed, confidence, reason };
  modelsOf(tool).set(key, model);
  return model;
}

/** Python's servers often describe their inputs only in the tool's docstring, as `name (type): text`. */
function withDocstring({ description }: Tool, slot: InputSlot): InputSlot {
  if (slot.schema.description !== undefined) return slot;
  const entry = `^([ \\t]*)(?:[-*] |:param )?${escapeRegExp(slot.name)}(?: \\([^)\\n]*\\))?: +(.+(?:\\n\\1[ \\t]+\\S.*)*)`;
  const text = new RegExp(entry, 'm').exec(description)?.[2];
  return text ? { ...slot, schema: { ...slot.schema, description: text.replace(/\s+/g, ' ') } } : slot;
}

/** A tool's inputs. Where one object wraps them all, as `params` does, they are that object's. */
export const inputsOf: (tool: Tool) => readonly InputModel[] = memoize((tool: Tool) => {
  const tops = topInputs(tool);
  const [{ slot: outer } = { slot: null }, other] = tops;
  if (!outer || other || outer.type !== 'object' || Object.keys(objectOr(outer.schema.properties)).length === 0)
    return tops.map(({ slot, required }) => inputModelOf(tool, withDocstring(tool, slot), required));
  return fieldsOf(tool.inputSchema, outer.schema).map(({ name, schema, required }) =>
    inputModelOf(tool, slotOf(tool.inputSchema, schema, name, `${outer.path}.${name}`), required),
  );
});

export const inputsFor = (tool: Tool, ...uses: InputUse[]): InputModel[] =>
  inputsOf(tool).filter(({ use }) => uses.includes(use));

export function wantsFolder(slot: InputSlot, tool: Tool): boolean {
  const [what = ''] = stringOr(slot.schema.description, '').slice(0, 60).split(RELATIVE_TO);
  const name = stemsOf(slot.name).join(' ');
  for (const own of [name, `${name} ${what}`])
    if (NAMES_A_FOLDER.test(own) !== NAMES_A_FILE.test(own)) return NAMES_A_FOLDER.test(own);
  return NAMES_A_FOLDER.test(wordingOf(tool).nouns.join(' ')) || isListTool(tool);
}

/** Whether a file that exists may be named to this input. A tool that makes the file would write over it. */
export function opensFile(tool: Tool, { name, schema }: InputSlot): boolean {
  const own = `${wordsOf(name).join(' ')} ${stringOr(schema.description, '')}`;
  const text = `${own} ${wordsOf(tool.name).join(' ')} ${sentencesOf(tool.description)[0] ?? ''}`;
  const isVouchedFor = tool.hints.readOnly === true || tool.declared?.effect === 'read';
  const takes = (words: string): boolean => TAKES_A_FILE.test(words) && !MAKES_A_FILE.test(words);
  const getsFile = wordingOf(tool).nouns.includes('file') && !MAKES_A_FILE.test(text);
  return isVouchedFor || takes(own) || takes(text) || getsFile;
}
