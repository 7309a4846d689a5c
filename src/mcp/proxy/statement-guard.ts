import { isObject, type Json, type JsonObject, parseJson } from '../../base/json.js';
import { anyOf, excerpt } from '../../base/text.js';
import { stemsOf } from '../../base/words.js';
import { judgeStatement, type Objection } from '../effects/statement/index.js';
import { mayHoldStatement, statementInputs } from '../effects/statement-inputs.js';
import type { Tool } from '../protocol/tool.js';
import { foldedKey } from './messages.js';

/** Even a search may splice these into a statement. */
const CLAUSES = /where|filter|condition|clause|pipeline|sql|statement/;

/** A query that opens like this is held to be SQL, although its definition names no language. */
const OPENS_AS_SQL = anyOf(
  /^\s*(--|\/\*|[(;])/,
  /^\s*(select|with|call|exec|execute|do|delete|update|insert|merge|replace|drop|alter|create|truncate)\b/,
  /^\s*(set|copy|pragma|attach|vacuum|grant|revoke|begin|commit|explain)\b/,
);

/** People search for text such as "DELETE FROM orders", and such a tool does not run it. */
function searchesText(tool: Tool): boolean {
  const isSearch =
    stemsOf(tool.name).some((word) => word === 'search' || word === 'grep') ||
    /^\W*search(es)?\b/i.test(tool.description);
  return isSearch && statementInputs(tool).length === 0 && !/\b(with|by|using) SQL\b/i.test(tool.description);
}

interface Scope {
  /** The names of the inputs that must provably read. */
  statements: Set<string>;
  /** Whether an input of this name, which is no statement input, is refused if it is seen to write. */
  screens(name: string, value: Json): boolean;
}

export interface Refused extends Objection {
  input: string;
}

async function refusedIn(value: Json | undefined, name: string, scope: Scope): Promise<Refused | null> {
  if (value === undefined || value === null || typeof value === 'number' || typeof value === 'boolean') return null;
  const isStatement = (key: string): boolean => scope.statements.has(foldedKey(key));
  const isWrapper = Array.isArray(value) || (isObject(value) && Object.keys(value).some(isStatement));
  if (isStatement(name) && !isWrapper) {
    const verdict = await judgeStatement(value);
    return verdict.effect === 'reads' ? null : { ...verdict, input: name };
  }
  // Some servers parse a string where they expect a list or an object.
  const content = typeof value === 'string' && /^\s*[[{]/.test(value) ? parseJson(value) : value;
  for (const [key, child] of Object.entries(typeof content === 'object' ? (content ?? {}) : {})) {
    const refused = await refusedIn(child, Array.isArray(content) ? name : key, scope);
    if (refused) return refused;
  }
  const verdict = !Array.isArray(value) && scope.screens(name, value) ? await judgeStatement(value) : null;
  if (!verdict || verdict.effect === 'reads') return null;
  const isInDoubt = typeof value === 'string' && mayHoldStatement(name) && OPENS_AS_SQL.test(value);
  return verdict.effect === 'writes' || isInDoubt ? { ...verdict, input: name } : null;
}

/**
 * The first argument that a read-only connection must not carry to any of `tools`, which share one name.
 * A tool that the user allowed may write by its other inputs, so only its statement inputs are judged.
 */
export async function refusedArgument(args: JsonObject, tools: Tool[], allowed: boolean): Promise<Refused | null> {
  // A path can lead through a $ref, so an input is known by its last name, at any depth.
  const statements = new Set(tools.flatMap(statementInputs).flatMap((path) => namesIn(path).map(foldedKey)));
  const isSearch = tools.length > 0 && tools.every(searchesText);
  const screens: Scope['screens'] = (name, value) =>
    !(allowed && tools.length > 0) && !(isSearch && typeof value === 'string' && !CLAUSES.test(foldedKey(name)));
  const refused = await refusedIn(args, 'its arguments', { statements, screens });
  return refused && { ...refused, input: excerpt(refused.input, 60) };
}

/** Each ending of a path, since a name may hold a dot itself. */
function namesIn(path: string): string[] {
  return path.split('.').map((_, at, steps) => steps.slice(at).join('.'));
}
