// A server's resources and prompts.
import { arrayOr, type Json, type JsonObject, objectOr } from '../../base/json.js';
import { uniqueBy } from '../../base/lists.js';
import { ListingMeter } from '../protocol/listing-limits.js';
import { resultOf } from '../protocol/reply.js';
import type { Listing, Reply } from '../protocol/types.js';
import type { Connection } from './connection.js';

const MAX_PAGES = 10;
const PATIENCE_SECONDS = 10;

export const FEATURE_LISTS = [
  { capability: 'resources', method: 'resources/list', key: 'resources' },
  { capability: 'resources', method: 'resources/templates/list', key: 'resourceTemplates' },
  { capability: 'prompts', method: 'prompts/list', key: 'prompts' },
] as const;
export type FeatureList = (typeof FEATURE_LISTS)[number];
export type Features = Pick<Listing, FeatureList['key']>;

/** The entries of its first pages, or else the reply that held none. */
export async function listFeature(connection: Connection, { method, key }: FeatureList): Promise<Json[] | Reply> {
  const [entries, scopes, meter] = [[] as Json[], new Set<unknown>(), new ListingMeter()];
  let params: JsonObject | null = {};
  for (let page = 0; params && page < MAX_PAGES; page++) {
    const reply = await connection.request(method, params, {
      seconds: Math.min(PATIENCE_SECONDS, connection.timeoutSeconds),
    });
    const { [key]: listed, nextCursor, cacheScope }: JsonObject = resultOf(reply);
    if (page === 0 && !Array.isArray(listed)) return reply;
    if (!Array.isArray(listed) || meter.add(listed)) break;
    entries.push(...listed);
    if (scopes.add(cacheScope).size > 1)
      connection.watch.note('harmless', 'gives the pages of one list different cache scopes', method);
    params = nextCursor && nextCursor !== params.cursor ? { cursor: nextCursor } : null;
  }
  return uniqueBy(entries, (entry) => JSON.stringify(entry));
}

/** Asks only for what the server declares. A list that fails is left out, and one that it does not declare is empty. */
export async function listFeatures(connection: Connection, capabilities: Json): Promise<Features> {
  const features: Features = {};
  for (const list of FEATURE_LISTS) {
    const listed = objectOr(capabilities)[list.capability] ? await listFeature(connection, list) : [];
    if (Array.isArray(listed)) features[list.key] = listed;
    else if (['closed', 'oversized'].includes(listed.kind)) await connection.restart();
  }
  return features;
}

export const hasFeatures = (listing: Features): boolean =>
  FEATURE_LISTS.some(({ key }) => arrayOr(listing[key]).length > 0);
