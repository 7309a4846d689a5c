import { UsageError } from '../../base/errors.js';
import { parseData, readText } from '../../base/files.js';
import type { Json } from '../../base/json.js';
import { arrayOr, objectOr } from '../../base/json.js';
import { writeJson } from '../../base/write.js';
import { ListingMeter } from '../../mcp/protocol/listing-limits.js';
import { evidenceOfListing } from './builders.js';
import { refuseOtherText } from './other-formats.js';
import { listingIn } from './saved-listing.js';
import { capturedMessages } from './saved-messages.js';
import type { Evidence } from './types.js';

export function saveEvidence(path: string, evidence: Evidence): void {
  writeJson(path, evidence);
}

/** One document, or else the messages of a captured session. */
async function readSaved(path: string): Promise<Json> {
  const text = readText(path);
  return parseData(text, path).catch((error: unknown) => {
    const messages = capturedMessages(text, path);
    if (messages.length > 0) return messages;
    refuseOtherText(text, path);
    throw error;
  });
}

async function evidenceIn(data: Json, path: string): Promise<Evidence> {
  const { kind, tools } = objectOr(data);
  if (kind === 'evidence') return (await import('./types.js')).checkEvidence(data, path);
  const isLock = kind === 'lock' || 'definition' in objectOr(arrayOr(tools)[0]);
  return evidenceOfListing(isLock ? (await import('./lock.js')).listingInLock(data, path) : listingIn(data, path), [
    path,
  ]);
}

/** Reads saved evidence, or a listing: an array of tools, an object with `tools`, or the replies to `tools/list`. */
export async function loadEvidence(path: string): Promise<Evidence> {
  const evidence = await evidenceIn(await readSaved(path), path);
  const excess = new ListingMeter().add(evidence.listing.tools);
  if (excess) throw new UsageError(`${path} has ${excess}, which is past our limit.`, 'Grade a part of it.');
  return evidence;
}
