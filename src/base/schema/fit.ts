import { type OutputUnit, type Schema, Validator } from '@cfworker/json-schema';
import { type Json, type JsonObject, textOf } from '../json.js';
import { memoize } from '../lists.js';
import { budgetOf, OUT_OF_TIME, OutOfTime, type TimeBudget } from './time-budget.js';
import { objectNodes, walk } from './walk.js';

export type Fit =
  | { verdict: 'fits' }
  | { verdict: 'misfit'; path: string; keyword: string; reason: string }
  /** The schema could not be used, so nobody can be blamed. `limit` is set when the cause is one of ours. */
  | { verdict: 'unknown'; limit?: string };

export interface FitOptions {
  /** The document that `$ref`s point into, when `schema` is only a part of it. */
  root?: JsonObject;
  /** Whether `format` is asserted. Validators disagree on formats, so a finding never rests on one. */
  formats?: boolean;
  /** By default that of the root. */
  budget?: TimeBudget;
}

/** Any key will do, provided that the validator does not know it as a keyword. */
const ROOT_KEY = 'mcpAssayRoot';

function compile(schema: JsonObject, root: JsonObject, formats: boolean): Validator {
  // The validator writes into its schema, so it gets a copy.
  const copy = structuredClone(schema);
  const parts = [copy];
  if (schema !== root && JSON.stringify(schema).includes('"$ref"')) parts.push(structuredClone(root));
  for (const { schema: node } of parts.flatMap((part) => objectNodes(walk(part)))) {
    if (!formats) delete node.format;
    // OpenAPI's way to allow null, which clients built on ajv honour.
    if (node.nullable === true && typeof node.type === 'string') node.type = [node.type, 'null'];
    if (parts[1] && typeof node.$ref === 'string') node.$ref = node.$ref.replace(/^#(?=\/|$)/, `#/${ROOT_KEY}`);
  }
  if (parts[1]) copy[ROOT_KEY] = parts[1];
  return new Validator(copy as Schema, /draft-0[467]/.test(textOf(root.$schema)) ? '7' : '2020-12');
}

/** Per root and schema: the validator with and without formats, or the verdict once it has failed. */
const validatorsOf = memoize((_root: JsonObject) =>
  memoize((_schema: JsonObject) => new Map<boolean, Validator | Fit>()),
);
const mayRunLong = memoize((schema: JsonObject) =>
  /"(pattern|patternProperties|format|uniqueItems|\$ref)"/.test(JSON.stringify(schema)),
);

export function fit(schema: JsonObject, value: Json, { root = schema, formats = false, budget }: FitOptions = {}): Fit {
  const validators = validatorsOf(root)(schema);
  const known = validators.get(formats);
  if (known && 'verdict' in known) return known;
  try {
    const check = (): OutputUnit[] => {
      const validator = known ?? compile(schema, root, formats);
      validators.set(formats, validator);
      return validator.validate(value).errors;
    };
    const errors = mayRunLong(schema) ? (budget ?? budgetOf(root)).run(check) : check();
    return errors.length === 0 ? { verdict: 'fits' } : describe(errors);
  } catch (error) {
    const isLate = error instanceof OutOfTime;
    const unknown: Fit = isLate ? { verdict: 'unknown', limit: OUT_OF_TIME } : { verdict: 'unknown' };
    if (!isLate || error.wasTried) validators.set(formats, unknown);
    return unknown;
  }
}

/** Errors that only say that something inside them failed. */
const WRAPPERS = new Set(['properties', 'items', 'prefixItems', '$ref', 'allOf', 'anyOf', 'oneOf', 'false']);

function describe(errors: OutputUnit[]): Fit {
  const specific = errors.filter((error) => !WRAPPERS.has(error.keyword));
  const error = specific.find(({ keyword }) => keyword !== 'additionalProperties') ?? specific[0] ?? errors[0];
  return {
    verdict: 'misfit',
    path: decodeURI(error?.instanceLocation ?? '#')
      .slice(2)
      .replaceAll('/', '.'),
    keyword: error?.keyword ?? '',
    reason: (error?.error ?? '').replace('does not match additional properties schema', 'is not allowed'),
  };
}
