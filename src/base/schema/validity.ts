import { createRequire } from 'node:module';
import type { ErrorObject, ValidateFunction } from 'ajv';
import type { JsonObject } from '../json.js';
import { memoize } from '../lists.js';
import { builtFile } from '../package.js';
import { excerpt } from '../text.js';

export type Dialect = '2020-12' | 'draft-07';

const load = createRequire(import.meta.url);
const validators: Partial<Record<Dialect, ValidateFunction>> = {};

/** ajv compiles the meta-schemas at build time. */
function metaValidator(dialect: Dialect): ValidateFunction {
  validators[dialect] ??= load(builtFile(`meta-schema-${dialect}.cjs`)) as ValidateFunction;
  return validators[dialect];
}

export interface SchemaFault {
  /** A JSON pointer into the schema. */
  pointer: string;
  message: string;
}

/** The first place where `schema` breaks the meta-schema of `dialect`, whatever dialect it declares. */
export const findSchemaFault = (schema: JsonObject, dialect: Dialect): SchemaFault | null => FINDERS[dialect](schema);

const FINDERS = {
  '2020-12': memoize((schema: JsonObject) => faultIn(schema, '2020-12')),
  'draft-07': memoize((schema: JsonObject) => faultIn(schema, 'draft-07')),
};

function faultIn(schema: JsonObject, dialect: Dialect): SchemaFault | null {
  const validate = metaValidator(dialect);
  if (validate(schema)) return null;
  const deepest = (validate.errors ?? []).reduce((a, b) => (b.instancePath.length > a.instancePath.length ? b : a));
  return { pointer: deepest.instancePath, message: explain(deepest) };
}

function explain({ instancePath, data, message, params }: ErrorObject): string {
  if (instancePath.endsWith('/items') && Array.isArray(data)) return 'is a list, which 2020-12 spells prefixItems';
  const allowed: unknown = params.allowedValues;
  const demand = Array.isArray(allowed) ? `must be one of ${allowed.join(', ')}` : message?.replace(',', ' or ');
  return `is ${excerpt(JSON.stringify(data), 40)} but ${demand}`;
}
