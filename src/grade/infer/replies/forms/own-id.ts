import { escapeRegExp } from '../../../../base/text.js';
import { REFERS_TO_ANOTHER } from '../../../../lexicon/records.js';

const LEAD = /[#[(]|\b[a-z_]{1,30}[:=] ?["']?|\bid /.source;
const TRAIL = /:| [-–—|]|/.source;
const START = /(?<!\w|\d[./:-])/.source;
const END = /(?![./:-]?\w)/.source;

/** A pattern for the IDs that look like this one. */
const lookOf = (id: string): string =>
  escapeRegExp(id).replace(/[\da-z]{6,}|\d+/gi, (run) => (/\D/.test(run) ? `\\w{${run.length}}` : '\\d+'));

/**
 * Whether `id` can be taken for the ID of the one record that `text` describes. It cannot if it is a part of a longer ID, as
 * 1 is of #1/2, if it points to another record, or if a second ID is written the same way, as in a list on one line.
 */
export function isOwnId(id: string, text: string): boolean {
  const own = text.replace(REFERS_TO_ANOTHER, ' ');
  const found = new RegExp(`(${LEAD})?${START}${escapeRegExp(id)}${END}(${TRAIL})`, 'i').exec(own);
  if (!found) return false;
  const [, lead = '', trail = ''] = found;
  const alike = new RegExp(
    `${escapeRegExp(lead)}${START}(${lookOf(id)})${END}${lead ? '' : escapeRegExp(trail)}`,
    'gi',
  );
  return [...own.matchAll(alike)].every(([, other]) => other === id);
}
