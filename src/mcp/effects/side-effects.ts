import { textOf } from '../../base/json.js';
import type { InputSlot } from '../../base/schema/sample.js';
import { choicesOf } from '../../base/schema/shape.js';
import { quote } from '../../base/text.js';
import { wordsOf } from '../../base/words.js';
import { OUTPUT_NAME, SAYS_OUTPUT } from '../../lexicon/inputs.js';
import {
  BILLING_DETAIL,
  BILLS,
  NAMES_A_SHELL,
  PROGRAMS,
  SETS_AN_OPTION,
  SWITCH_NAMES,
  WRITTEN_TO,
} from '../../lexicon/roles.js';
import type { Action } from '../../lexicon/verbs.js';
import { CONSUMES, JOINERS } from '../../lexicon/verbs.js';
import { inputNodes, type Tool } from '../protocol/tool.js';
import { topInputs } from './roles.js';
import { priceIn, statedEffects } from './stated-effects.js';
import { statementInputs } from './statement-inputs.js';
import { actionOf, leadVerb, plainlyReads, type Verb, verbOf, wordingOf } from './verbs.js';

/** Something in a definition that points to more than reading. */
export interface SideEffect {
  action: Action;
  reason: string;
  /** Set when it is only said in passing, so that it tells nothing of which records are touched. */
  inPassing?: true;
}

/** That of its first word, unless a verb that is joined to it does more, as in `read_and_delete`. */
function actionOfChoice(choice: unknown): Action | undefined {
  const verbs = wordsOf(textOf(choice)).filter((_, at, words) => at === 0 || JOINERS.has(words[at - 1] ?? ''));
  const actions = verbs.map((word) => (CONSUMES.has(word) ? 'change' : actionOf(word)));
  return actions.find((action) => action && action !== 'read') ?? actions[0];
}

export const choiceReads = (choice: unknown): boolean => actionOfChoice(choice) === 'read';

/** A value such as "delete" or "POST", which may make a tool act. */
export function choiceActs(choice: unknown): boolean {
  return (actionOfChoice(choice) ?? 'read') !== 'read';
}

/** An input such as `mark_read` or `clear`, whose name or description says that setting it changes something. */
export function inputActs({ name, schema }: InputSlot): boolean {
  const [first = ''] = wordsOf(name);
  const verbs = [verbOf(first), leadVerb(textOf(schema.description ?? ''))];
  if (priceIn(textOf(schema.description ?? ''))) return true;
  return verbs.some((verb) => verb?.plain && verb.action !== 'read' && !SETS_AN_OPTION.test(verb.word));
}

/** Whether a path is one that the tool writes to. */
export const namesOutput = ({ name, schema }: InputSlot): boolean =>
  OUTPUT_NAME.test(wordsOf(name).join(' ')) || SAYS_OUTPUT.test(textOf(schema.description ?? ''));

/** An input such as `operation: list | set`, one of whose choices changes something. */
export function writingSwitch(tool: Tool): SideEffect | null {
  for (const node of inputNodes(tool)) {
    if (node.keyword !== 'properties' || !SWITCH_NAMES.has(wordsOf(node.name ?? '').at(-1) ?? '')) continue;
    const choices = choicesOf(tool.inputSchema, node.schema);
    // A tool that vouches for itself may be offering a filter, such as the kind of event to list.
    const mayFilter = wordingOf(tool).name?.action === 'read' || !choices.some(choiceReads);
    const writing = tool.hints.readOnly && mayFilter ? undefined : choices.find(choiceActs);
    const action = actionOfChoice(writing);
    if (action) return { action, reason: `its input ${node.path} offers "${textOf(writing)}"` };
  }
  return null;
}

/** An input by which the caller agrees to a cost. */
export const billingInput = (tool: Tool): string | undefined =>
  tool.fields.find(({ name }) => BILLS.test(wordsOf(name).join(' ')) && !BILLING_DETAIL.test(name))?.name;

function effectOfInputs(tool: Tool): SideEffect | null {
  const [statement] = tool.hints.readOnly ? [] : statementInputs(tool);
  if (statement) return { action: 'execute', reason: `it runs its input ${statement}` };
  for (const { slot, role, required } of topInputs(tool)) {
    const { name, schema } = slot;
    const text = `${wordsOf(name).join(' ')} ${textOf(schema.description ?? '')}`;
    if (required && role === 'path' && WRITTEN_TO.test(text)) {
      return { action: 'create', reason: `it writes a file at its input ${name}` };
    }
    const runsAnything = role === 'code' && !schema.enum && (!tool.hints.readOnly || NAMES_A_SHELL.test(name));
    if (runsAnything && (required || tool.fields.length === 1))
      return { action: 'execute', reason: `it runs its input ${name}` };
    const actsByDefault =
      (schema.default === true && verbOf(wordsOf(name)[0] ?? '') && inputActs(slot)) ||
      (/^dry.?run$/i.test(name) && !schema.default);
    if (actsByDefault && !tool.hints.readOnly) return { action: 'change', reason: `its input ${name} acts by default` };
  }
  return null;
}

/** Whether a verb that would change something does so here, in a tool that claims to be read-only. */
function overridesReadOnly(verb: Verb, tool: Tool): boolean {
  const { nouns, lead } = wordingOf(tool);
  // Running a report or a query can be a read.
  if (verb.word === 'run') return nouns.some((noun) => PROGRAMS.has(noun));
  if (verb.word === 'trigger') return false;
  const onlyNumbers =
    tool.fields.length > 1 &&
    topInputs(tool).every(({ slot, role }) => role === 'other' && /number|integer/.test(slot.type));
  if (verb.word === 'add' && onlyNumbers) return false;
  // `order_status` is about an order, unless the description opens by doing something.
  return verb.plain || (lead?.plain === true && lead.action !== 'read');
}

export function sideEffectsOf(tool: Tool): SideEffect[] {
  const { name, all, joined, lead } = wordingOf(tool);
  const marked = tool.hints.readOnly === true;
  const counts = (verb: Verb | null): verb is Verb =>
    !!verb && verb.action !== 'read' && (!marked || overridesReadOnly(verb, tool));
  // With no annotation to lean on, a plain verb anywhere in the name is enough to hold back.
  // In `get_add_command`, a description that reads as well shows the second verb to be part of a noun.
  const words = wordsOf(tool.name);
  const readsTwice = name?.action === 'read' && name.word === words[0] && lead?.action === 'read';
  const further = marked
    ? []
    : all.filter((verb) => verb.plain && !(readsTwice && (words.length > 2 || verb.word !== words.at(-1))));
  const inName = [
    !name?.plain && plainlyReads(tool) ? null : name,
    joined && { ...joined, plain: true },
    ...further,
  ].filter(counts);
  // "Run a find query" and "Order history of…" open with a verb too, but there the name has said that it reads.
  const leadCounts = counts(lead) && !(name?.action === 'read' && (lead.action === 'execute' || !lead.plain));
  const spending = priceIn(tool.description);
  const effects: (SideEffect | null)[] = [
    ...inName.map((verb) => ({ action: verb.action, reason: `its name says "${verb.word}"` })),
    leadCounts ? { action: lead.action, reason: `its description opens with "${lead.word}"` } : null,
    spending ? { action: 'spend', reason: `its description says ${quote(spending, 80)}` } : null,
    writingSwitch(tool),
    effectOfInputs(tool),
    ...statedEffects(tool).map(
      ({ action, sentence }): SideEffect => ({
        action,
        reason: `its description says ${quote(sentence, 80)}`,
        inPassing: true,
      }),
    ),
  ];
  const found = effects.filter((effect) => effect !== null);
  const billing = found.length > 0 && billingInput(tool);
  return billing ? [...found, { action: 'spend', reason: `its input ${billing} says that it is billed` }] : found;
}
