import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { SERVERS } from './field/catalogue.js';
import type { Mode } from './field/types.js';
import { SLIP_SERVERS } from './slips/servers.js';

const USUAL_PARTS = ['seeded', 'real', 'held-out'] as const;
const PARTS = [...USUAL_PARTS, 'set-up', 'steady', 'slips'] as const;
const USUAL_MODES: Mode[] = ['plain', 'write'];

export const USAGE: string = `Usage: npm run accuracy -- [part or server]... [option]...

Parts: ${USUAL_PARTS.join(', ')} (these by default), set-up, steady and slips.
Servers that are named with steady or slips narrow that part.

  --mode plain|write  run only this mode
  --saved             run nothing, and print the tables from the saved reports
  --reports NAME      the name under which reports are saved (default: latest)
  --jobs N            runs at a time (default: one for each core)
  --runs N            how often steady runs each server (default: 10)
  --reveal            show held-out servers one by one, to label them`;

export interface Options {
  parts: (typeof PARTS)[number][];
  servers: string[];
  modes: Mode[];
  saved: boolean;
  reports: string;
  jobs: number;
  runs: number;
  reveal: boolean;
  help: boolean;
}

function count(flag: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${flag} takes a whole number above 0.`);
  return Number(text);
}

export function optionsFrom(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      mode: { type: 'string' },
      saved: { type: 'boolean', default: false },
      reports: { type: 'string', default: 'latest' },
      jobs: { type: 'string', default: String(availableParallelism()) },
      runs: { type: 'string', default: '10' },
      reveal: { type: 'boolean', default: false },
      help: { type: 'boolean', default: false },
    },
  });
  const parts = positionals.length === 0 ? [...USUAL_PARTS] : PARTS.filter((part) => positionals.includes(part));
  const servers = positionals.filter((name) => !parts.some((part) => part === name));
  const known = (parts.includes('slips') ? SLIP_SERVERS : SERVERS).map(({ name }) => name);
  const unknown = servers.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no part or server ${unknown}. The servers are ${known.join(', ')}.`);
  const modes = USUAL_MODES.filter((mode) => mode === (values.mode ?? mode));
  if (modes.length === 0) throw new Error(`--mode takes ${USUAL_MODES.join(' or ')}.`);
  if (!/^\w[\w.-]*$/.test(values.reports)) throw new Error('--reports takes a plain name, not a path.');
  return { ...values, parts, servers, modes, jobs: count('jobs', values.jobs), runs: count('runs', values.runs) };
}
