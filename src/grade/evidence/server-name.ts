import { objectOr, stringOr } from '../../base/json.js';
import type { Evidence } from './types.js';

type Named = Pick<Evidence, 'source' | 'listing'>;

const LONGEST_ALIAS = 24;

/** Users name a server themselves, and tend to drop any scope and the words "mcp" and "server". */
export function assumedServerName({ source, listing }: Named): string {
  const reported = stringOr(objectOr(listing.serverInfo).name, '').replace(/^.*\//, '');
  const words = reported.split(/[^A-Za-z0-9]+/).filter((word) => !/^(mcp|server|)$/i.test(word));
  return source.alias ?? (words.join('-') || 'server');
}

/** That name in a form that every app's config takes. One that the user chose keeps its length. */
export function aliasFor(evidence: Named): string {
  const plain = assumedServerName(evidence).replace(/[^\w-]+/g, '-');
  const short = evidence.source.alias === null ? plain.slice(0, LONGEST_ALIAS) : plain;
  return short.replace(/^[_-]+|[_-]+$/g, '') || 'server';
}
