import type { DefinitionNode } from 'graphql';
import { TimeBudget } from '../../../base/schema/time-budget.js';
import { READS, type StatementVerdict, unknown, writes } from './verdict.js';

export const opensAsGraphql = (text: string): boolean =>
  /^(?:#[^\n]*\n\s*)*(?:\{|(?:query|mutation|subscription|fragment)\b[^{]*\{)/.test(text);

/** `{ shutdown: true }` is a query with an alias, and to a loose JSON parser a MongoDB command. */
const MAY_BE_COMMAND = /^(?:#[^\n]*\n\s*)*\{\s*\w+\s*:\s*(?:true|false|null|NaN|Infinity)\b/;

const kindOf = (definition: DefinitionNode): string =>
  'operation' in definition ? definition.operation : definition.kind;

/** Every operation counts, since another argument may choose among them. */
export async function judgeGraphql(text: string): Promise<StatementVerdict> {
  const { parse } = await import('graphql/language/parser.js');
  let kinds: string[];
  try {
    kinds = new TimeBudget().run(() => parse(text, { noLocation: true })).definitions.map(kindOf);
  } catch {
    return unknown('it could not be parsed as GraphQL or JSON');
  }
  if (kinds.includes('mutation')) return writes('it is a mutation');
  if (MAY_BE_COMMAND.test(text) || text.includes(';'))
    return unknown('another query language would read it differently');
  return kinds.every((kind) => kind === 'query' || kind === 'FragmentDefinition')
    ? READS
    : unknown('it is not a plain query');
}
