// The conformance suite imports fs.globSync, which Node 20 lacks, for a command that no test uses.
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

export async function load(url, context, next) {
  const loaded = await next(url, context);
  const isSuite = url.endsWith('/conformance/dist/index.js');
  return isSuite ? { ...loaded, source: String(loaded.source).replace(/globSync as \w+,/, '') } : loaded;
}
