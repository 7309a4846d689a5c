import { objectOr } from '../base/json.js';
import type { Action } from '../lexicon/verbs.js';
import { isAddressRole, topInputs } from '../mcp/effects/roles.js';
import { sideEffectsOf } from '../mcp/effects/side-effects.js';
import { classify } from '../mcp/effects/tool-class.js';
import type { Tool } from '../mcp/protocol/tool.js';
import type { Capabilities, Capability } from './types.js';

const BY_ACTION: Record<Action, Capability[]> = {
  read: ['read'],
  create: ['write'],
  change: ['write'],
  delete: ['delete'],
  wipe: ['delete'],
  execute: ['exec'],
  launch: ['exec'],
  send: ['write', 'network'],
  spend: ['write', 'network'],
};

export function capabilitiesOf(tool: Tool): Capabilities {
  const found: Capabilities = {};
  const { action, reason } = classify(tool);
  for (const sign of [...sideEffectsOf(tool), ...(action === 'read' ? [{ action, reason }] : [])]) {
    for (const capability of BY_ACTION[sign.action]) found[capability] ??= sign.reason;
  }
  // The specification's default for a tool that does not say is that it may change things.
  if (Object.keys(found).length === 0) found.write = reason;
  const address = topInputs(tool).find(({ role }) => isAddressRole(role) && role !== 'email' && role !== 'phone');
  if (address) found.network ??= `its input ${address.slot.name} takes an address`;
  if (objectOr(objectOr(tool.raw).annotations).openWorldHint === true) found.network ??= 'it is marked open-world';
  return found;
}
