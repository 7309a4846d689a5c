import { UsageError } from '../base/errors.js';
import { objectOr, ownValue } from '../base/json.js';
import { applyPatch } from '../base/merge-patch.js';
import { descriptionOf } from '../base/schema/shape.js';
import { MASK } from '../base/secrets/secrets.js';
import type { Finding } from '../grade/score/types.js';
import { applyOverrides } from '../mcp/overlay/apply.js';
import type { Overrides, ToolEdit } from '../mcp/overlay/types.js';
import { type Tool, toolsOf } from '../mcp/protocol/tool.js';
import type { Listing } from '../mcp/protocol/types.js';
import { FIXES, type FixSubject, WORDED, type WordsFor } from './fixes.js';
import type { Changes } from './schemas.js';

/** Words that a fix needs from the author. */
export interface Question {
  /** By the server's own name. `null` for the instructions. */
  tool: string | null;
  wants: 'description' | 'name' | 'instructions' | 'input';
  /** For `input`: which, by the server's own name. */
  input?: string;
  text: string;
  current: string;
}

export type Remedy = { does: string; changes: Changes } | { does: string; questions: Question[] };

/** The tools of a finding that an override can reach: not chained ones, nor those that changed under their edits. */
function subjectsOf(finding: Finding, original: Listing, draft: Overrides): [string, FixSubject][] {
  const { listing, routes, stale } = applyOverrides(original, draft);
  const served = new Map(toolsOf(listing).map((tool) => [tool.name, tool]));
  const taken = new Set(served.keys());
  const picks = ownValue(FIXES, finding.rule)?.picks;
  const names = picks ? [...served.values()].filter(picks).map(({ name }) => name) : finding.tools;
  return names.flatMap((name): [string, FixSubject][] => {
    const [route, tool] = [routes.get(name), served.get(name)];
    if (!route || !tool || !('tool' in route) || stale.some((one) => one.tool === route.tool.name)) return [];
    const edit = ownValue(draft.tools, route.tool.name) ?? {};
    // Without the approval note, which is added when the tool is served.
    const plain: Tool = { ...tool, description: edit.description ?? route.tool.description };
    const schema = applyPatch(route.tool.inputSchema, edit.inputSchema ?? {});
    return [[route.tool.name, { tool: plain, schema, inputs: route.inputs, taken }]];
  });
}

function questionsFor(wants: WordsFor, name: string, { tool, schema }: FixSubject): Question[] {
  if (wants === 'name')
    return [{ tool: name, wants, text: `A short name for ${tool.name}, with a verb in it`, current: tool.name }];
  if (wants !== 'inputs')
    return [
      {
        tool: name,
        wants: 'description',
        text: `What ${tool.name} does, and when to use it`,
        current: tool.description,
      },
    ];
  const bare = Object.entries(objectOr(schema.properties)).filter(([, input]) => descriptionOf(schema, input) === '');
  return bare.map(([input]) => ({
    tool: name,
    wants: 'input',
    input,
    text: `What to give as ${input} to ${tool.name}`,
    current: '',
  }));
}

/** How an override could fix a finding on the draft's listing, or `null` if none can. */
export function remedyFor(finding: Finding, original: Listing, draft: Overrides): Remedy | null {
  const [fix, wants] = [ownValue(FIXES, finding.rule), ownValue(WORDED, finding.rule)];
  if (!fix && !wants) return null;
  const subjects = subjectsOf(finding, original, draft);
  if (fix && (!fix.errorsOnly || finding.severity === 'error')) {
    const edits = subjects
      .map(([name, subject]) => [name, fix.edit(subject)] as const)
      // A masked secret must not be copied into what agents are served.
      .filter(([, edit]) => edit !== null && !JSON.stringify(edit).includes(MASK));
    const does = fix.picks ? `${fix.does} ${edits.map(([name]) => name).join(', ')}.` : fix.does;
    if (edits.length > 0) return { does, changes: { tools: Object.fromEntries(edits) } };
  }
  if (!wants) return null;
  const current = draft.instructions ?? original.instructions ?? '';
  const questions: Question[] =
    wants === 'instructions'
      ? [{ tool: null, wants, text: 'Shorter instructions, with the key rule first', current }]
      : subjects.flatMap(([name, subject]) => questionsFor(wants, name, subject));
  return questions.length > 0 ? { does: finding.fix, questions } : null;
}

/** The changes that put each answer in its place. An empty answer changes nothing. */
export function changesFrom(questions: Question[], answers: string[]): Changes {
  const edits = new Map<string, ToolEdit>();
  let instructions: string | undefined;
  for (const [index, { tool, wants, input = '' }] of questions.entries()) {
    const answer = answers[index]?.trim();
    if (!answer) continue;
    if (tool === null) instructions = answer;
    else if (wants !== 'input') edits.set(tool, { [wants]: answer });
    else
      edits.set(tool, {
        inputSchema: applyPatch(edits.get(tool)?.inputSchema, { properties: { [input]: { description: answer } } }),
      });
  }
  if (edits.size === 0 && instructions === undefined)
    throw new UsageError(
      'No words were given, so nothing is staged.',
      'Give them with --text, or have them drafted with --model.',
    );
  return { instructions, tools: Object.fromEntries(edits) };
}
