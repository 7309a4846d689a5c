import { listOf, quote } from '../../../base/text.js';
import { sentencesOf } from '../../../base/words.js';
import { priceIn } from '../../../mcp/effects/stated-effects.js';
import { wordingOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool } from '../core/rule.js';

const LAUNCHED = /\b(campaign|deployment|instance|cluster|machine|release)s?\b/i;
const BACKGROUND_WORK = /\b(job|crawl|pipeline|workflow|build)s?\b/i;

/** What the tool does that cannot be taken back, whether a repeat does it twice, and whether it may only add. */
function consequence(tool: Tool): { does: string; repeats: boolean; mayOnlyAdd?: true } | null {
  const { name, lead } = wordingOf(tool);
  if (priceIn(tool.description)) return { does: 'spends money or credits', repeats: true };
  const verb = name && (name.plain || name.action === lead?.action) ? name : lead;
  // A write that is marked read-only has a rule of its own.
  if (!verb || tool.hints.readOnly || lead?.action === 'read') return null;
  const opening = `${tool.name.replace(/[_-]/g, ' ')} ${sentencesOf(tool.description)[0] ?? ''}`;
  if (verb.action === 'spend') return { does: 'spends money', repeats: true };
  if (/^(launch|deploy|provision)$/.test(verb.word) || verb.action === 'launch') {
    const launch = { does: 'launches work', repeats: true };
    if (/^(deploy|provision)$/.test(verb.word) || LAUNCHED.test(opening)) return launch;
    if (BACKGROUND_WORK.test(opening)) return { ...launch, mayOnlyAdd: true };
    if (verb.word === 'launch') return launch;
  }
  if (verb.action === 'delete' || /^(wipe|purge|truncate)$/.test(verb.word))
    return { does: 'deletes data', repeats: false };
  return /^(overwrite|replace|update|edit)$/.test(verb.word) ? { does: 'overwrites data', repeats: false } : null;
}

export const repeatsItsEffect = (tool: Tool): boolean => consequence(tool)?.repeats ?? false;

export const hintsUnderstated = defineRule({
  id: 'hints-understated',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary:
    'A tool that deletes, overwrites, spends or launches is marked as harmless, or one that spends or launches is ' +
    'marked as idempotent. An absent hint is fine, since the defaults are the cautious ones. A job, build or crawl may ' +
    'only add something, so marking it as not destructive is a note.',
  fix: 'Set destructiveHint to true, which means "more than additive". Claim idempotentHint only if a repeat has no second effect or cost.',
  check: eachTool((tool) => {
    const effect = consequence(tool);
    if (!effect) return null;
    const { readOnly, destructive, idempotent } = tool.hints;
    const claims = [
      readOnly && 'read-only',
      !readOnly && destructive === false && 'not destructive',
      effect.repeats && idempotent && 'idempotent',
    ].filter((claim) => typeof claim === 'string');
    if (claims.length === 0) return null;
    return {
      path: 'annotations',
      ...(effect.mayOnlyAdd &&
        claims.join() === 'not destructive' && {
          severity: 'note',
          fix: 'Set destructiveHint to true, unless the work can only add something.',
        }),
      cause: effect.does,
      message: `${effect.does}, yet is marked ${listOf(claims)}.`,
      evidence: quote(priceIn(tool.description) ?? (tool.description || tool.name), 100),
    };
  }),
});
