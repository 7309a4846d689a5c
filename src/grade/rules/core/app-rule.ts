import { appOfClient } from '../../../agents/specs/apps.js';
import { groupBy, unique } from '../../../base/lists.js';
import { listOf } from '../../../base/text.js';
import { appResultsOf, titleAmong } from '../../infer/apps/app-results.js';
import type { AppResult, ResultFate } from '../../infer/apps/types.js';
import type { Hit, Rule, RuleContext } from './rule.js';

/** A fault in one app. Those with the same tool and cause become one hit that names all their apps. */
export interface AppHit extends Omit<Hit, 'message' | 'clients'> {
  /** The message, given the names of the apps. */
  says(apps: string): string;
}

const worstFirst = (a: AppHit, b: AppHit): number => (b.size ?? 0) - (a.size ?? 0);

interface AppRule<Id extends string> extends Omit<Rule<Id>, 'check' | 'needs' | 'part'> {
  /** Other rules whose findings would explain this one's. The first that hits the same tool lends its fix. */
  explainedBy?: Rule[];
  findIn(app: AppResult, context: RuleContext): AppHit[];
}

export function appRule<const Id extends string>({ findIn, explainedBy = [], ...rule }: AppRule<Id>): Rule<Id> {
  const check = (context: RuleContext): Hit[] => {
    const apps = appResultsOf(context.evidence);
    const appHits = apps.flatMap((app) => findIn(app, context).map((one) => ({ ...one, app: titleAmong(app, apps) })));
    if (appHits.length === 0) return [];
    const reasons = explainedBy.flatMap((other) => other.check(context).map((hit) => ({ other, hit })));
    return [...groupBy(appHits, ({ tool, cause }) => JSON.stringify([tool, cause])).values()].map((group) => {
      const [{ says, app, ...worst }] = group.toSorted(worstFirst) as typeof group;
      const clients = unique(group.map((one) => one.app));
      const hit = { ...worst, clients, message: says(listOf(clients, 5)) };
      const reason =
        reasons.find((one) => [one.hit.tool, null].includes(hit.tool)) ?? reasons.find((one) => one.hit.tool === null);
      if (!reason) return hit;
      const because = { rule: reason.other.id, tool: reason.hit.tool };
      return {
        ...hit,
        because,
        cause: `${hit.cause} ${because.rule}`,
        fix: hit.fix ?? reason.hit.fix ?? reason.other.fix,
      };
    });
  };
  // What an app proves has its cause in a definition or a result, which is charged already.
  return { ...rule, needs: 'apps', part: 'none', check };
}

export function callOf({ purpose, valid }: Pick<ResultFate, 'purpose' | 'valid'>): string {
  if (!valid) return 'an invalid call';
  return purpose === 'default' ? 'the default call' : 'a valid call';
}

/** Whether every one of `clients` was measured, and did better than the table of limits says. */
export function isRefuted({ evidence }: RuleContext, clients: string[], didWell: (app: AppResult) => boolean): boolean {
  const measured = (client: string): AppResult[] =>
    appResultsOf(evidence).filter(({ app, tools }) => tools && app === appOfClient(client));
  return (
    clients.length > 0 && clients.every((client) => measured(client).length > 0 && measured(client).every(didWell))
  );
}
