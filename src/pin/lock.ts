import { createHash } from 'node:crypto';
import { isFile, readOwnText } from '../base/files.js';
import { canonicalJson, type Json, objectOr, parseJson } from '../base/json.js';
import { objectNodes, walk } from '../base/schema/walk.js';
import { printableJson } from '../base/text.js';
import { writeAtomically } from '../base/write.js';
import { toolOf } from '../mcp/protocol/tool.js';
import type { Listing } from '../mcp/protocol/types.js';
import { capabilitiesOf } from './capabilities.js';
import { lockedFeatures } from './features.js';
import type { Lock, LockedTool } from './types.js';

export const LOCK_FILE = 'mcp-assay.lock.json';

/** The definition with its keys sorted, and the lists whose order means nothing. */
function canonicalDefinition(raw: Json): Json {
  const copy: Json = JSON.parse(canonicalJson(raw));
  const { inputSchema, outputSchema } = objectOr(copy);
  for (const { schema } of [inputSchema, outputSchema].flatMap((root) => objectNodes(walk(objectOr(root))))) {
    for (const list of [schema.required, schema.enum, schema.type]) {
      if (Array.isArray(list)) list.sort((a, b) => (canonicalJson(a) < canonicalJson(b) ? -1 : 1));
    }
  }
  return copy;
}

export function lockOf(listing: Listing): Lock {
  const { serverInfo, instructions, tools, uiTools = [] } = listing;
  const locked = [...tools, ...uiTools].map((raw): LockedTool => {
    const definition = canonicalDefinition(raw);
    const tool = toolOf(definition);
    const hash = `sha256:${createHash('sha256').update(canonicalJson(definition)).digest('hex')}`;
    return { name: tool.name, hash, capabilities: capabilitiesOf(tool), definition };
  });
  return {
    format: 1,
    kind: 'lock',
    serverInfo: serverInfo === null ? null : { name: objectOr(serverInfo).name ?? null },
    instructions,
    tools: locked.sort((a, b) => (`${a.name} ${a.hash}` < `${b.name} ${b.hash}` ? -1 : 1)),
    ...lockedFeatures(listing),
  };
}

export function saveLock(path: string, lock: Lock): void {
  // An editor's pointer to the schema is the one part of the file that is the user's.
  const { $schema } = objectOr(isFile(path) ? parseJson(readOwnText(path)) : null);
  writeAtomically(path, `${printableJson({ $schema, ...lock }, 2)}\n`);
}
