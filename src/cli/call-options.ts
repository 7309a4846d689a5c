import { readArgsFile } from '../config/args-file.js';
import type { AppOptions } from '../gather/apps/index.js';
import type { CallOptions } from '../gather/calls.js';
import type { AppFlags, CallFlags } from './flags.js';
import { type Project, settingsForTarget, splitPair } from './project.js';

export async function callOptions(project: Project, flags: CallFlags): Promise<CallOptions> {
  const [{ config }, own] = [project, settingsForTarget(project)];
  const fromFile = flags.argsFile ? await readArgsFile(flags.argsFile) : {};
  const fromFlags = Object.fromEntries((flags.arg ?? []).map((pair) => splitPair(pair, '--arg')));
  return {
    args: { ...own.args, ...fromFile, ...fromFlags },
    allowWrites: flags.allowWrites ?? own.allowWrites,
    allow: [...(own.allow ?? []), ...(flags.allow ?? [])],
    skip: [...(own.skip ?? []), ...(flags.skip ?? [])],
    // A tool that is too dear or too slow to call is so on any instance of the server.
    skipIfListed: config.skip,
    probes: flags.probes ? (own.probes ?? true) : false,
    seed: flags.seed ?? config.seed,
  };
}

export function appOptions({ app, install, model = [] }: AppFlags): AppOptions {
  return { apps: app, install, models: Object.fromEntries(model.map((pair) => splitPair(pair, '--model'))) };
}
