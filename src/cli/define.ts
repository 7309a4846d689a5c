import type { Command } from 'commander';
import type { Operands } from './options/flags.js';
import type { ExitCode } from './output/exit-codes.js';

type Runner<Flags> = () => Promise<{ run(operands: Operands, flags: Flags): Promise<ExitCode> }>;

/** Declares a command, under `parent` if one is given. Its code is loaded only when it runs. */
export type Define = <Flags>(name: string, description: string, load: Runner<Flags>, parent?: Command) => Command;

export const TARGET = 'a quoted command, a URL or a saved .json file; or put the command after --';

export const definerFor =
  (program: Command, serverCommand: string[]): Define =>
  <Flags>(name: string, description: string, load: Runner<Flags>, parent = program) =>
    parent
      .command(name)
      .description(description)
      .action(async function (this: Command) {
        // A flag that a parent command also has is taken by the parent.
        process.exitCode = await (await load()).run(
          { words: this.args, command: serverCommand },
          this.optsWithGlobals() as Flags,
        );
      });
