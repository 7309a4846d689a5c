import { accepts } from '../../../../base/schema/sample.js';
import { ID_WORDS } from '../../../../lexicon/roles.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import { type InputModel, wantsFolder } from '../../../infer/model/inputs.js';
import { contextKey } from '../../../infer/replies/facts.js';
import type { ValueSource } from './source.js';

/** The name under which a value that worked for this input is kept for all tools, or `null` if it would not suit others. */
export function keptName({ slot, role, use }: InputModel, tool: Tool): string | null {
  const key = contextKey(slot.name);
  if (role === 'path') return wantsFolder(slot, tool) ? `${key}/` : key === 'path' ? null : key;
  const isSpecific = !ID_WORDS.has(key) && key !== 'name' && key !== 'type' && !slot.schema.enum;
  return isSpecific && (use === 'scope' || (use === 'key' && role === 'other')) ? key : null;
}

/** A scope or a folder that has brought data once is the first to try in every other tool. */
export const fromKept: ValueSource = ({ tool, input, knowledge }) => {
  const kept = knowledge.kept.get(keptName(input, tool) ?? '');
  return kept?.value !== undefined && accepts(input.slot, kept.value) ? [kept] : [];
};
