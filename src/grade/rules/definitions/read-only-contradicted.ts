import { textOf } from '../../../base/json.js';
import { anyOf, quote } from '../../../base/text.js';
import { stemsOf } from '../../../base/words.js';
import { SAYS_OUTPUT } from '../../../lexicon/inputs.js';
import type { Action } from '../../../lexicon/verbs.js';
import { topInputs } from '../../../mcp/effects/roles.js';
import { writingSwitch } from '../../../mcp/effects/side-effects.js';
import { classify } from '../../../mcp/effects/tool-class.js';
import { wordingOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { inputsFor } from '../../infer/model/inputs.js';
import { defineRule, eachTool } from '../core/rule.js';

const HARMLESS = anyOf(
  /\b(does not|doesn't|never|without|no) (actually |really )?(chang|modif|sav|writ|stor|delet|remov|send|side)/,
  /\b(preview|dry.run|simulat|read-only)|returns? (a|the) (copy|result|rest)|\b(from|in) (the|a) (given )?(text|string)\b/,
);
const KEEPS = /\b(saves?|stores?|persists?|permanently|for good|database|disk|new)\b/i;
const SURE: Action[] = ['delete', 'wipe', 'spend'];
/** Verbs that change nothing but the state of a session, where either hint can be defended. */
const SESSION_VERBS = /^(connect|disconnect|close|open|attach|detach|subscribe|unsubscribe)$/;

/** `create_chart` and `remove_stopwords` may only compute. It takes more than a verb to say that something is kept. */
function changesSomething(tool: Tool, tools: Tool[]): boolean {
  const { name, joined, lead, nouns } = wordingOf(tool);
  const verb = joined ?? (name && name.action !== 'read' && name.plain ? name : lead);
  if (!verb?.plain || verb.action === 'read' || SESSION_VERBS.test(verb.word) || HARMLESS.test(tool.description))
    return false;
  if (!joined && (lead?.action === 'read' || (verb === lead && name?.action === 'read' && !SURE.includes(verb.action))))
    return false;
  if (verb.action === 'execute' || verb.action === 'launch')
    return topInputs(tool).some(({ slot }) => /^(command|cmd|shell)$/.test(slot.name));
  const transformsText =
    tool.fields.length > 0 &&
    tool.fields.every((field) => /^(text|string|input|html|json|value)$/.test(stemsOf(field.name).at(-1) ?? ''));
  const isReadBack = tools.some(
    (other) =>
      wordingOf(other).name?.action === 'read' && other !== tool && wordingOf(other).nouns.at(-1) === nouns.at(-1),
  );
  if (isReadBack || KEEPS.test(tool.description)) return true;
  return verb.action === 'create'
    ? /^(save|store|write|insert|upload)$/.test(verb.word)
    : !transformsText || verb.action === 'send';
}

export const readOnlyContradicted = defineRule({
  id: 'read-only-contradicted',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    'A tool is marked read-only, yet its name, its description or an action that it offers says that it changes ' +
    'something. Apps run read-only tools without asking. An optional file to write to is a warning.',
  fix: 'Set readOnlyHint to false, or move the part that writes into a tool of its own.',
  clients: ['Codex', 'other apps that approve reads by themselves'],
  check: eachTool((tool, { tools }) => {
    if (!tool.hints.readOnly) return null;
    const hit = { path: 'annotations.readOnlyHint', evidence: quote(tool.description || tool.name, 100) };
    const reason =
      writingSwitch(tool)?.reason ??
      (classify(tool).kind !== 'read' && changesSomething(tool, tools) ? classify(tool).reason : null);
    if (reason) return { ...hit, message: `is marked read-only, yet ${reason}. Apps may run it without asking.` };
    const [output] = inputsFor(tool, 'output').filter(({ slot }) => SAYS_OUTPUT.test(textOf(slot.schema.description)));
    if (output)
      return {
        ...hit,
        severity: 'warning',
        cause: 'output',
        message: `is marked read-only, yet writes a file wherever ${output.slot.name} says.`,
        evidence: quote(textOf(output.slot.schema.description), 100),
      };
    if (!tool.hints.destructive) return null;
    return {
      ...hit,
      severity: 'warning',
      message: 'is marked both read-only and destructive.',
      fix: 'Keep the one hint that is true.',
    };
  }),
});
