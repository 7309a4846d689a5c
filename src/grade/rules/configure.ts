import { UsageError } from '../../base/errors.js';
import { didYouMean } from '../../base/text.js';
import type { Rule, Severity } from './core/rule.js';
import type { RuleLevel } from './findings.js';
import { RULES, type RuleId } from './index.js';

export interface RuleSettings {
  /** A team's own rules, which run beside the built-in ones. */
  customRules?: Rule[];
  /** By ID, the severity that each finding of a rule is to have, or `off`. `warn` is ESLint's word for `warning`. */
  rules?: Partial<Record<RuleId | `${string}/${string}`, Severity | 'warn' | 'off'>>;
}

/** The prefix keeps a team's ID apart from any that a later release adds. */
const CUSTOM_ID = /^[\w-]+\/[\w-]+$/;

/** Every rule, including those that are off. Throws a `UsageError` if the settings are not sound. */
export function allRules({ customRules = [], rules = {} }: RuleSettings): Rule[] {
  const ids: string[] = RULES.map(({ id }) => id);
  for (const { id } of customRules) {
    if (!CUSTOM_ID.test(id))
      throw new UsageError(`The custom rule ${id} needs an ID with a prefix.`, 'Give it one like acme/no-todo.');
    if (ids.includes(id)) throw new UsageError(`Two custom rules have the ID ${id}.`, 'Give each an ID of its own.');
    ids.push(id);
  }
  const unknown = Object.keys(rules).find((id) => !ids.includes(id));
  if (unknown === undefined) return [...RULES, ...customRules];
  throw new UsageError(
    `The setting rules names ${unknown}, which is no rule.`,
    `${didYouMean(unknown, ids)}docs/rules.md lists the built-in ones, and your own go in customRules.`,
  );
}

export function levelsOf({ rules = {} }: RuleSettings): RuleLevel[] {
  return Object.entries(rules).flatMap(([rule, level]) =>
    level ? { rule, level: level === 'warn' ? 'warning' : level } : [],
  );
}
