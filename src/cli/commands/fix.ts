import { existsSync } from 'node:fs';
import { UsageError } from '../../base/errors.js';
import { readText } from '../../base/files.js';
import { ownValue } from '../../base/json.js';
import { folderOf } from '../../base/state-folder.js';
import { excerpt, listOf, visible } from '../../base/text.js';
import { writeAtomically } from '../../base/write.js';
import { applyOverrides } from '../../mcp/overlay/apply.js';
import type { ToolEdit } from '../../mcp/overlay/types.js';
import { describeEdits } from '../../overrides/describe.js';
import { draftWords } from '../../overrides/draft-words.js';
import { readChanges } from '../../overrides/fix.js';
import { EXPORT_TITLE, formatEditsMarkdown, formatFixes } from '../../overrides/format.js';
import type { Changes } from '../../overrides/schemas.js';
import type { Question } from '../../overrides/suggest.js';
import type { Workbench } from '../../overrides/workbench.js';
import type { Operands, TargetFlags } from '../options/flags.js';
import { splitPair } from '../options/target.js';
import { openAsker } from '../output/ask.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { printResult, say } from '../output/output.js';
import { workbenchFor } from './workbench.js';

interface FixFlags extends TargetFlags {
  accept?: string[];
  acceptAll?: boolean;
  text?: string[];
  model?: string;
  apply?: string;
  tool?: string;
  rename?: string;
  renameInput?: string[];
  describe?: string;
  approval?: string;
  hide?: boolean;
  keep?: boolean;
  reset?: boolean;
  instructions?: string;
  discard?: boolean;
  export?: string | true;
  verbose?: boolean;
}

function changesOfFlags({ original, draft }: Workbench, flags: FixFlags): Changes | null {
  const { tool, keep, reset, instructions, renameInput } = flags;
  const edit: ToolEdit = {
    name: flags.rename,
    description: flags.describe,
    approval: flags.approval,
    hidden: flags.hide,
    inputs: renameInput && Object.fromEntries(renameInput.map((pair) => splitPair(pair, '--rename-input'))),
  };
  const isEdited = Object.values(edit).some((value) => value !== undefined) || reset || (keep && tool !== undefined);
  if (Boolean(isEdited) !== (tool !== undefined))
    throw new UsageError('An edit needs a tool, and a tool an edit.', 'Write it as --tool NAME --describe "…".');
  if (tool === undefined) return instructions === undefined ? null : { instructions };
  if (reset && ownValue(draft.chains, tool)) return { instructions, chains: { [tool]: null } };
  // The user may know the tool by the name that an override gave it.
  const route = applyOverrides(original, draft).routes.get(tool);
  return { instructions, tools: { [route && 'tool' in route ? route.tool.name : tool]: reset ? null : edit } };
}

async function answersTo(questions: Question[], workbench: Workbench, flags: FixFlags): Promise<string[]> {
  if (flags.text) {
    const given = flags.text.splice(0, questions.length);
    if (given.length === questions.length) return given;
    throw new UsageError(
      `That fix needs ${questions.length} texts, in this order: ${listOf(
        questions.map(({ text }) => text),
        5,
      )}.`,
      'Repeat --text, or accept the key of one tool, such as RULE:TOOL.',
    );
  }
  if (flags.model) {
    const drafts = await draftWords(questions, workbench.original, flags.model, folderOf(flags.config));
    for (const [index, { text }] of questions.entries())
      say(`${text}: ${drafts[index] || '(the definition does not show it)'}`);
    return drafts;
  }
  const { ask, close } = openAsker();
  const answers: string[] = [];
  for (const { text, current } of questions)
    answers.push(
      (await ask(visible(`${text}${current ? ` (now "${excerpt(current, 80)}")` : ''}. Enter skips:`))) ?? '',
    );
  close();
  return answers;
}

/** Resolves to whether anything was asked for. */
async function edit(workbench: Workbench, flags: FixFlags): Promise<boolean> {
  if (flags.discard) workbench.discard();
  const all = [flags.apply === undefined ? null : await readChanges(flags.apply)];
  if (all[0]) workbench.stage(all[0]);
  const own = changesOfFlags(workbench, flags);
  if (flags.keep)
    workbench.stage({ tools: Object.fromEntries(Object.keys(own?.tools ?? {}).map((name) => [name, {}])) });
  if (own) workbench.stage(own);
  for (const key of flags.accept ?? []) workbench.remedy(key);
  for (const key of flags.accept ?? []) {
    // An earlier fix may have fixed this one too.
    if (!workbench.findingOf(key)) continue;
    const remedy = workbench.remedy(key);
    workbench.accept(remedy, 'questions' in remedy ? await answersTo(remedy.questions, workbench, flags) : []);
  }
  const fixed = [...(flags.accept ?? []), ...(flags.acceptAll ? workbench.acceptAll() : [])];
  if (fixed.length > 0) say(`Staged the fix of ${listOf(fixed, 4)}.`);
  else if (flags.acceptAll) say('No mechanical fix is left to stage.');
  const edited = [all[0], own].flatMap((changes) => Object.keys({ ...changes?.tools, ...changes?.chains }));
  if (edited.length > 0) say(`Staged the edits to ${listOf(edited, 4)}.`);
  if (flags.discard) say('The earlier draft is thrown away.');
  return Boolean(flags.discard ?? flags.keep ?? all[0] ?? own) || fixed.length > 0;
}

export async function run(operands: Operands, flags: FixFlags): Promise<ExitCode> {
  if ((flags.text ?? flags.model) && !flags.accept)
    throw new UsageError('--text and --model give the words for one fix.', 'Add --accept KEY.');
  if (typeof flags.export === 'string' && existsSync(flags.export) && !readText(flags.export).startsWith(EXPORT_TITLE))
    throw new UsageError(`${flags.export} exists, and is not an earlier export.`, 'Name a new file after --export.');
  const workbench = await workbenchFor(operands, flags);
  if (await edit(workbench, flags)) await workbench.save();

  const checklist = flags.export && formatEditsMarkdown(describeEdits(workbench.draft));
  if (checklist && typeof flags.export === 'string') writeAtomically(flags.export, checklist);
  if (checklist && flags.export === true && !flags.json) process.stdout.write(checklist);
  else printResult(workbench.report(), formatFixes, flags);
  return EXIT.done;
}
