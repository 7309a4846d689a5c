import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/cli.js';
import { folder } from '../support/fixtures.js';
import { lacks } from '../support/programs.js';

const read = (...parts) => readFileSync(join(...parts), 'utf8');
it.skipIf(lacks('actionlint'))('has example workflows that actionlint passes', () => {
  // As a local action, its inputs and outputs are checked too.
  const workflows = readdirSync(join(ROOT, 'examples/workflows')).map((name) => [
    `.github/workflows/${name}`,
    read(ROOT, 'examples/workflows', name).replace('OWNER/mcp-assay@main', './'),
  ]);
  const cwd = folder({ '.git/HEAD': '', 'action.yml': read(ROOT, 'action.yml'), ...Object.fromEntries(workflows) });
  expect(spawnSync('actionlint', [], { cwd, encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
});
