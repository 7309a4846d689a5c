import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const REPOSITORY: string = fileURLToPath(new URL('../../..', import.meta.url));
export const CACHE: string = resolve(process.env.MCP_ASSAY_ACCURACY_CACHE ?? 'node_modules/.cache/mcp-assay-accuracy');
export const CLI: string = resolve(process.env.MCP_ASSAY_ACCURACY_CLI ?? 'dist/cli.cjs');

// These exist only in the sandbox. Every run has its own /tmp, so they are the same in all, and replies are too.
export const SCRATCH = '/tmp/field';
export const HOME: string = join(SCRATCH, 'home');
export const dataFolder = (backend: string): string => join(SCRATCH, backend);
/** The working folder of the grader and the server. */
export const PROJECT: string = dataFolder('project');
