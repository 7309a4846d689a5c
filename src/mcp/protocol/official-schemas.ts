import { createRequire } from 'node:module';
import type { ErrorObject, ValidateFunction } from 'ajv';
import type { Json } from '../../base/json.js';
import { builtFile } from '../../base/package.js';
import { STATELESS_VERSION } from './versions.js';

const load = createRequire(import.meta.url);
const validators: Record<string, ValidateFunction> = {};

/** Beside the one that opens a connection. */
export const VALIDATED_METHODS: string[] = [
  'tools/list',
  'tools/call',
  'resources/list',
  'resources/templates/list',
  'resources/read',
  'prompts/list',
  'prompts/get',
  'completion/complete',
];

export interface ShapeFault {
  /** Where in the result, as in `content.0.text`. */
  path: string;
  /** As in "is missing". */
  problem: string;
}

function problemOf({ keyword, params }: ErrorObject): string {
  if (keyword === 'required') return 'is missing';
  if (keyword === 'type') return `is not of type ${params.type}`;
  if (keyword === 'not') return 'is not base64';
  if (keyword === 'discriminator') return 'is of no known type';
  const allowed = [params.allowedValues ?? params.allowedValue ?? []].flat();
  return allowed.length > 0 ? `is not ${allowed.join(' or ')}` : 'has a value that MCP does not allow';
}

/** Why the official TypeScript client refuses this result in this revision, or `null` if it takes it. */
export function officialFault(method: string, result: Json, version: string | null): ShapeFault | null {
  const era = version === STATELESS_VERSION ? 'stateless' : 'handshake';
  if (![...VALIDATED_METHODS, era === 'stateless' ? 'server/discover' : 'initialize'].includes(method)) return null;
  const name = `official/${era}/${method}.cjs`;
  validators[name] ??= load(builtFile(name)) as ValidateFunction;
  const validate = validators[name];
  if (validate(result)) return null;
  const deepest = (validate.errors ?? []).reduce((a, b) => (b.instancePath.length > a.instancePath.length ? b : a));
  const steps = [...deepest.instancePath.split('/').slice(1), deepest.params.missingProperty ?? []].flat();
  return { path: steps.join('.') || 'result', problem: problemOf(deepest) };
}

export const describeFault = ({ path, problem }: ShapeFault): string => `a result whose ${path} ${problem}`;

/** Loads what most servers need. It is meant for the time in which one starts. */
export function preloadValidators(): void {
  for (const method of ['initialize', ...VALIDATED_METHODS]) officialFault(method, null, null);
}
