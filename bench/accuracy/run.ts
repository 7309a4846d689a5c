import { spawnSync } from 'node:child_process';
import { IN_VIEW, isHeldOut, SERVERS } from './field/catalogue.js';
import { HELD_OUT } from './field/held-out/index.js';
import { measure } from './field/measure.js';
import { missingPrerequisites } from './field/prerequisites.js';
import { STEADY_SERVERS, steady } from './field/steady.js';
import type { FieldServer } from './field/types.js';
import { type Options, optionsFrom, USAGE } from './options.js';
import { measureSlips } from './slips/measure.js';
import { SLIP_SERVERS } from './slips/servers.js';

const OFFLINE = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

function seeded(): boolean {
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'bench/accuracy/vitest.config.ts'];
  return spawnSync('bwrap', [...OFFLINE, process.execPath, ...vitest], { stdio: 'inherit' }).status === 0;
}

function read(): Options {
  try {
    return optionsFrom(process.argv.slice(2));
  } catch (error) {
    return refuse(`${(error as Error).message}\n\n${USAGE}`);
  }
}

const options = read();
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}

const named = SERVERS.filter(({ name }) => options.servers.includes(name));
if (named.some(isHeldOut) && !options.reveal)
  refuse('The totals of one held-out server are its row. Add --reveal only if you are labelling it.');

const wanted = (part: Options['parts'][number], all: FieldServer[], some: FieldServer[]): FieldServer[] =>
  options.parts.includes(part) ? all : some;
const isSteady = options.parts.includes('steady');
const steadyServers = !isSteady ? [] : named.length > 0 ? named : STEADY_SERVERS;
const isSlips = options.parts.includes('slips');
const namedSlips = SLIP_SERVERS.filter(({ name }) => options.servers.includes(name));
const slipServers = !isSlips ? [] : namedSlips.length > 0 ? namedSlips : SLIP_SERVERS;
const alone = isSteady || isSlips ? [] : named;
const inView = wanted(
  'real',
  IN_VIEW,
  alone.filter((one) => !isHeldOut(one)),
);
const heldOut = wanted('held-out', HELD_OUT, alone.filter(isHeldOut));

const withSetup = wanted(
  'set-up',
  IN_VIEW.filter(({ firstStep }) => firstStep),
  [],
);

const missing = options.saved
  ? []
  : missingPrerequisites([...withSetup, ...inView, ...heldOut, ...steadyServers, ...slipServers]);
if (missing.length > 0) refuse(missing.join('\n'));

// Leaves by `exit`, so that the seeds are removed. The sandboxes end with us.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const passed = [
  !options.parts.includes('seeded') || options.saved || seeded(),
  inView.length === 0 || (await measure('In view', inView, true, options)),
  heldOut.length === 0 || (await measure('Held out', heldOut, options.reveal, options)),
  withSetup.length === 0 || (await measure('With one step', withSetup, true, { ...options, modes: ['set-up'] })),
  !isSteady || (await steady(steadyServers, options)),
  !isSlips || (await measureSlips(slipServers, options)),
];
if (passed.includes(false)) process.exitCode = 1;
