// Compiles the official client's own result schemas into validators, which load in a few milliseconds where the SDK takes a hundred.

import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import standalone from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import * as z from 'zod';
import { VALIDATED_METHODS } from '../src/mcp/protocol/official-schemas.js';

const require = createRequire(import.meta.url);

interface Internals {
  getResultSchema(method: string): z.ZodType;
  getWireResultSchemas(): Record<string, z.ZodType>;
}

/** The SDK exports no schema by revision, so they are taken from the file that defines them. */
async function internals(): Promise<Internals> {
  const folder = dirname(require.resolve('@modelcontextprotocol/client'));
  const source = readdirSync(folder)
    .filter((name) => name.endsWith('.mjs'))
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .find((text) => text.includes('function getWireResultSchemas('));
  const { outputFiles } = await build({
    stdin: { contents: `${source}\nexport { getResultSchema, getWireResultSchemas };`, resolveDir: folder },
    bundle: true,
    platform: 'node',
    write: false,
  });
  const module = { exports: {} };
  new Function('module', 'require', outputFiles[0]?.text ?? '')(module, require);
  return module.exports as Internals;
}

/** A schema that only prepares its input hands it on to the one that judges. */
const judging = (schema: z.ZodType): z.ZodType =>
  schema.def.type === 'pipe' ? ((schema as z.ZodPipe).out as z.ZodType) : schema;

function toJsonSchema(schema: z.ZodType): object {
  return z.toJSONSchema(judging(schema), {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const [{ type }, accepts] = [zodSchema._zod.def, (text: string) => z.safeParse(zodSchema, text).success];
      // What the SDK replaces by a default is not refused.
      if (type === 'catch') for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
      if (type === 'string' && accepts('QQ==') && !accepts('!')) jsonSchema.not = { pattern: '[^A-Za-z0-9+/=\\s]' };
    },
  });
}

/** With a discriminator, a bad content block is blamed on its own kind, and not on the first of five. */
function discriminated(
  _key: string,
  node: { anyOf?: { properties?: { type?: { const?: string } } }[] } | null,
): unknown {
  const isByType = node?.anyOf?.every((branch) => branch.properties?.type?.const !== undefined);
  return isByType
    ? { type: 'object', required: ['type'], discriminator: { propertyName: 'type' }, oneOf: node?.anyOf }
    : node;
}

function compiled(schema: z.ZodType): string {
  const ajv = new Ajv2020({
    strict: false,
    validateFormats: false,
    discriminator: true,
    messages: false,
    code: { source: true },
  });
  return standalone.default(ajv, ajv.compile(JSON.parse(JSON.stringify(toJsonSchema(schema)), discriminated)));
}

/** The name and the source of a validator for each era and method. A run loads only those that it needs. */
export async function officialValidators(): Promise<[name: string, source: string][]> {
  const { getResultSchema, getWireResultSchemas } = await internals();
  const schemas = [
    ...[...VALIDATED_METHODS, 'initialize'].map((method) => [`handshake/${method}`, getResultSchema(method)] as const),
    ...[...VALIDATED_METHODS, 'server/discover'].map(
      (method) => [`stateless/${method}`, getWireResultSchemas()[method]] as const,
    ),
  ];
  return schemas.map(([name, schema]) => [`official/${name}`, compiled(schema as z.ZodType)]);
}
