import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { JsonObject } from '../base/json.js';
import { excerpt } from '../base/text.js';

export type Dialect = '2020-12' | 'draft-07';

const OPTIONS = {
  strict: false,
  validateFormats: false,
  verbose: true,
  validateSchema: false,
  code: { optimize: false },
};
const validators = new Map<Dialect, ValidateFunction>();

function metaValidator(dialect: Dialect): ValidateFunction {
  const validate =
    validators.get(dialect) ??
    (dialect === '2020-12'
      ? new Ajv2020(OPTIONS).getSchema('https://json-schema.org/draft/2020-12/schema')
      : new Ajv(OPTIONS).getSchema('http://json-schema.org/draft-07/schema'));
  if (!validate) throw new Error(`the ${dialect} meta-schema is missing`);
  validators.set(dialect, validate);
  return validate;
}

export interface SchemaFault {
  /** A JSON pointer into the schema. */
  pointer: string;
  message: string;
}

/** The first place where `schema` breaks the meta-schema of `dialect`, whatever dialect it declares. */
export function findSchemaFault(schema: JsonObject, dialect: Dialect): SchemaFault | null {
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

/** Compiling a meta-schema is slow, so callers do it while they wait for a server to start. */
export function prepareMetaSchemas(): void {
  findSchemaFault({}, '2020-12');
  findSchemaFault({}, 'draft-07');
}
