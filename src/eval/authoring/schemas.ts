import * as z from 'zod';
import type { EnvironmentSpec } from '../../agents/specs/environment.js';
import { json, jsonObject, keyed, numeric } from '../../base/checked.js';
import { environment, host, placeSettings, runSettings } from '../../config/eval-schemas.js';
import { elicitSchema } from '../../mcp/protocol/types.js';
import type { EvalOptions } from './evals.js';

export const mock = keyed({ tool: z.string(), arguments: jsonObject.optional(), result: json });

export const gate = keyed({
  passRate: numeric(z.number().min(0).max(1)),
  minLift: numeric(z.number().min(-1).max(1)),
}).optional();
export const firstCall = keyed({ tool: z.string(), arguments: jsonObject.optional() });
export const evalOptionsSchema: z.ZodType<EvalOptions> = keyed({
  ...runSettings,
  compare: keyed({ baseline: environment, variants: z.array(environment).min(1) }).optional(),
  environment: environment.optional(),
  gate,
  attemptTimeout: numeric(z.number().positive()),
  first: firstCall.optional(),
  elicit: elicitSchema.optional(),
});

const fileReference = z.object({ kind: z.literal('file'), path: z.string() }, 'expected what file() returns');
const secret = z.object({
  kind: z.literal('secret'),
  made: z.enum(['template', 'fromEnv']),
  template: z.string(),
  hosts: z.array(host),
});
export const values = z.record(z.string(), z.union([z.string(), secret], 'expected a text or a secret')).optional();
const serverOptions = {
  mode: placeSettings.mode,
  strict: z.boolean().optional(),
  allow: z.array(z.string()).optional(),
  mocks: z.array(mock).optional(),
  recording: fileReference.optional(),
};
export const serverName = z.string().regex(/^[A-Za-z0-9][\w-]*$/, "a server's name has only letters, digits, _ and -");
const inWorkFolder = z.string().refine((path) => !/^([\\/]|[A-Za-z]:)|(^|[\\/])\.\.([\\/]|$)/.test(path));

export const environmentSchema: z.ZodType<EnvironmentSpec> = keyed({
  ...placeSettings,
  mcp: z
    .record(
      serverName,
      z.discriminatedUnion(
        'kind',
        [
          keyed({
            ...serverOptions,
            kind: z.enum(['http', 'sse']),
            url: z.url({ protocol: /^https?$/ }),
            headers: values,
          }),
          keyed({
            ...serverOptions,
            kind: z.literal('stdio'),
            command: z.string(),
            args: z.array(z.string()),
            env: values,
          }),
          keyed({ ...serverOptions, kind: z.literal('target'), target: z.any().optional() }),
        ],
        'expected what mcp.http, mcp.sse, mcp.stdio or mcp.target returns',
      ),
      {
        error: ({ code }) => (code === 'invalid_key' ? "a server's name has only letters, digits, _ and -" : undefined),
      },
    )
    .optional(),
  files: z
    .record(inWorkFolder, z.union([z.string(), fileReference]), 'expected paths inside the working folder')
    .optional(),
  skills: z.array(fileReference).optional(),
  env: values,
});
