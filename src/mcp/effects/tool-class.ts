import { objectOr } from '../../base/json.js';
import { memoize } from '../../base/lists.js';
import { stemsOf } from '../../base/words.js';
import { ACTS_ON_ALL, type Action, CONFIRMS, EVERYTHING, FEED_NOUNS, OUTGOING } from '../../lexicon/verbs.js';
import { type Tool, toolsNamed } from '../protocol/tool.js';
import { isReadable } from './language.js';
import { topInputs } from './roles.js';
import { type SideEffect, sideEffectsOf } from './side-effects.js';
import { unknownVerbIn } from './stated-effects.js';
import { foreignLead, plainlyReads, wordingOf } from './verbs.js';

export interface ToolClass {
  /** `risky` tools execute, send, spend or wipe. `unknown` ones give no sign of what they do. */
  kind: 'read' | 'write' | 'risky' | 'unknown';
  action: Action | null;
  /** What in the definition decided it. */
  reason: string;
}

export const BY_HARM: ToolClass['kind'][] = ['risky', 'unknown', 'write', 'read'];
/** Under this key of `_meta`, an override keeps the class of the tool behind it. It can only raise a class. */
export const CLASS_KEY = 'mcp-assay/class';
export const keptClassOf = ({ raw }: Tool): unknown => objectOr(objectOr(raw)._meta)[CLASS_KEY];

const RISKY: Action[] = ['wipe', 'execute', 'launch', 'send', 'spend'];

function escalate(effect: SideEffect, tool: Tool): SideEffect {
  const { name, nouns } = wordingOf(tool);
  const byName = nouns.some((noun) => EVERYTHING.has(noun));
  if ((byName || ACTS_ON_ALL.test(tool.description)) && (effect.action === 'delete' || effect.action === 'change'))
    return {
      action: 'wipe',
      reason: `${effect.reason}, ${byName ? 'for everything' : 'and it is described as acting on all'}`,
    };
  const outgoing = nouns.find((noun) => OUTGOING.has(noun));
  if (effect.action === 'create' && (outgoing || name?.word === 'post')) {
    return { action: 'send', reason: `its name says "${outgoing ?? 'post'}", which reaches other people` };
  }
  return effect;
}

const unknown = (reason: string): ToolClass => ({ kind: 'unknown', action: null, reason });

/** What calling a tool could do. In doubt it is never `read`. */
export const classify: (tool: Tool) => ToolClass = memoize((tool: Tool): ToolClass => {
  const own = classByWords(tool);
  const declared = tool.declared?.effect;
  if (declared) {
    const action = declared === 'read' ? 'read' : own.action === 'read' ? null : own.action;
    return { kind: declared, action, reason: `you say that its effect is ${declared}` };
  }
  const kept = BY_HARM.find((kind) => kind === keptClassOf(tool));
  if (!kept || BY_HARM.indexOf(kept) >= BY_HARM.indexOf(own.kind)) return own;
  // Its words no longer say which records it would touch, so it is not held to be a plain write.
  return {
    kind: kept === 'write' ? 'unknown' : kept,
    action: null,
    reason: `what it calls on the server is of the class ${kept}`,
  };
});

/** To verify a record, or to judge one with a text of the caller's, often sets its status. */
function verdictOnRecord(tool: Tool): string | null {
  const required = topInputs(tool).filter((input) => input.required);
  const key = required.find(({ role }) => role === 'id')?.slot.name;
  const text = required.find(({ role }) => role === 'text')?.slot.name;
  if (key && text) return `it takes ${text} for the record in ${key}, and may store it`;
  return key && stemsOf(tool.name).some((stem) => CONFIRMS.has(stem))
    ? `it may mark the record in ${key} as verified`
    : null;
}

function classByWords(tool: Tool): ToolClass {
  const effects = sideEffectsOf(tool).map((effect) => escalate(effect, tool));
  const risky = effects.find((effect) => RISKY.includes(effect.action));
  if (risky) return { kind: 'risky', action: risky.action, reason: risky.reason };
  const { name } = wordingOf(tool);
  const [effect] = effects;
  // A tool that is named as a read and does something else cannot be kept to our own records.
  if (effect && (name?.action === 'read' || effect.inPassing)) return unknown(effect.reason);
  if (effect) return { kind: 'write', action: effect.action, reason: effect.reason };

  const { readOnly, destructive } = tool.hints;
  if (destructive) return unknown('it is marked destructive');
  if (readOnly) return { kind: 'read', action: 'read', reason: 'it is marked read-only' };
  if (readOnly === false) return unknown('it is marked as not read-only');
  if (!isReadable(tool)) return unknown('its description is not in English, and no annotation says that it only reads');
  const byName = name?.action === 'read';
  if (!byName && !plainlyReads(tool)) return unknown('nothing says that it only reads');
  const verdict = byName ? null : verdictOnRecord(tool);
  if (verdict) return unknown(verdict);
  const verb = (byName ? foreignLead(tool.description) : null) ?? unknownVerbIn(tool);
  if (verb) return unknown(`its description says "${verb}", which may change something`);
  return {
    kind: 'read',
    action: 'read',
    reason: byName ? `its name says "${name.word}"` : 'its description says that it reads',
  };
}

/** Whether its words and inputs would make it a read, were it not for its annotations. */
export const readsButForHints = (tool: Tool): boolean => classify({ ...tool, hints: {} }).kind === 'read';

/** Whether its definition says that it does more than read. Annotations that its words contradict settle nothing. */
export function isKnownToAct(tool: Tool): boolean {
  const { readOnly, destructive } = tool.hints;
  if (tool.declared?.effect) return tool.declared.effect !== 'read';
  if (sideEffectsOf(tool).length > 0 || keptClassOf(tool) === 'write' || keptClassOf(tool) === 'risky') return true;
  return readOnly !== true && (destructive === true || readOnly === false) && !readsButForHints(tool);
}

/** Also one that is classed by what else it may do, as `create_order` is by its spending. */
export const makesRecords = (tool: Tool): boolean =>
  classify(tool).action === 'create' ||
  (classify(tool).kind === 'risky' &&
    wordingOf(tool).name?.action === 'create' &&
    wordingOf(tool).name?.plain === true);

/** Either of two tools with one name may get the call, so the less harmless one decides. */
export function classOfName(name: string, tools: Tool[]): ToolClass {
  const classes = toolsNamed(name, tools).map(classify);
  const [worst] = classes.sort((a, b) => BY_HARM.indexOf(a.kind) - BY_HARM.indexOf(b.kind));
  return worst ?? unknown('the server does not list it');
}

/** Whether a listed tool is of unknown class for want of any clue, and not because its side effects or hints speak against it. */
export function hasUnknownEffect(name: string, tools: Tool[]): boolean {
  const named = toolsNamed(name, tools);
  const isSilent = (tool: Tool): boolean =>
    sideEffectsOf(tool).length === 0 && !keptClassOf(tool) && !tool.hints.destructive && tool.hints.readOnly !== false;
  return named.length > 0 && named.every(isSilent);
}

/** A tool that reads a feed or a log, in which an agent's own calls could show up. */
export function readsFeed(tool: Tool): boolean {
  return wordingOf(tool).nouns.some((noun) => FEED_NOUNS.has(noun));
}

export const isUnmarkedRead = (tool: Tool): boolean =>
  tool.hints.readOnly === undefined && classify(tool).kind === 'read';
