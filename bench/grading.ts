import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findNode, installNode } from '../src/agents/install/node-runtime.js';
import { listingOf } from './listing.js';
import {
  CLI,
  compare,
  node,
  nodeRun,
  officialServer,
  peakMegabytes,
  type Side,
  saved,
  timed,
  verdict,
} from './measure.js';

export const testArgs = (server: string): string[] => [
  CLI,
  'test',
  '--env',
  'MEMORY_FILE_PATH',
  '--',
  ...officialServer(server),
];
export const bareArgs = (server: string): string[] => [resolve('bench/bare-client.mjs'), ...officialServer(server)];

const testRun = (server: string): Side => nodeRun(testArgs(server));

const INSPECTOR = { folder: resolve('node_modules/.cache/inspector'), version: '2.12.0', node: '>=22.19' };

async function inspectorRun(): Promise<Side> {
  const { folder, version } = INSPECTOR;
  const bin = join(folder, 'node_modules/.bin/mcp-inspector');
  if (!existsSync(bin))
    execFileSync('npm', [
      'install',
      '--prefix',
      folder,
      '--ignore-scripts',
      `@modelcontextprotocol/inspector@${version}`,
    ]);
  const runtime = (await findNode(INSPECTOR.node)) ?? (await installNode(INSPECTOR.node, 'Inspector'));
  return () => timed(() => node([bin, '--cli', ...officialServer('memory'), '--method', 'tools/list'], {}, runtime));
}

export async function benchTest(): Promise<void> {
  // A run that called nothing would be quick.
  const { coverage } = JSON.parse(await node(testArgs('memory').toSpliced(2, 0, '--json')));
  if (!(coverage.calls?.passed > 0)) throw new Error('No call to the memory server passed.');
  const bare = (server: string): Side => nodeRun(bareArgs(server));
  await compare('test on the memory server, to a bare client', testRun('memory'), bare('memory'), 1.75, 51);
  await compare(
    'test on the memory server, to Inspector listing its tools',
    testRun('memory'),
    await inspectorRun(),
    1,
    7,
  );
  await compare('test on the everything server, to a bare client', testRun('everything'), bare('everything'), 8, 5);
}

export async function benchLint(): Promise<void> {
  const lint = (tools: number): string[] => [CLI, 'lint', saved('tools.json', listingOf(tools))];
  const idle = nodeRun(['-e', '0']);
  await compare('lint on 120 tools, to node -e 0', nodeRun(lint(120)), idle, 12);
  await compare('--help, to node -e 0', nodeRun([CLI, '--help']), idle, 3);
  await compare('lint on 1,000 tools, to 100', nodeRun(lint(1000)), nodeRun(lint(100)), 10, 5);
  verdict('lint on 1,000 tools', 'peak memory', await peakMegabytes(lint(1000)), 400, ' MB');
}
