#!/usr/bin/env node
// Runs the commands' bundle from V8's code cache, which makes a short `test` or `lint` quicker.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** A cache holds only the functions that have run, so it is taken after a command that runs most of them. */
const TEACHERS = ['test', 'lint'];

const bundle = join(__dirname, 'commands.cjs');
const cache = join(__dirname, `commands-${process.version}-${process.arch}.cache`);
const draft = join(__dirname, `${process.pid}.cache`);

/** Without its cache, as in an install that cannot be written to, the command only starts more slowly. */
function optionally<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const cachedData = optionally(() => readFileSync(cache));
const source = `(function (require, __filename) {${readFileSync(bundle, 'utf8')}\n})`;
const script = new Script(source, { filename: bundle, cachedData });
if ((!cachedData || script.cachedDataRejected) && TEACHERS.includes(process.argv[2] ?? '')) {
  process.on('exit', (code) => {
    if (code !== 0 || process.argv.includes('--help')) return;
    optionally(() => {
      writeFileSync(draft, script.createCachedData(), { flush: true });
      renameSync(draft, cache);
    });
    optionally(() => rmSync(draft, { force: true }));
  });
}
script.runInThisContext()(require, bundle);
