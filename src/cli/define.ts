import type { Command } from 'commander';
import type { Operands } from './options/flags.js';
import type { ExitCode } from './output/exit-codes.js';

/** A command's code is loaded only when it runs, which keeps `--help` and start-up quick. */
const COMMANDS = {
  init: () => import('./commands/init.js'),
  test: () => import('./commands/test.js'),
  apps: () => import('./commands/apps.js'),
  lint: () => import('./commands/lint.js'),
  call: () => import('./commands/call.js'),
  pin: () => import('./commands/pin.js'),
  diff: () => import('./commands/diff.js'),
  ignore: () => import('./commands/ignore.js'),
  restore: () => import('./commands/restore.js'),
  sample: () => import('./commands/sample.js'),
  fix: () => import('./commands/fix.js'),
  publish: () => import('./commands/publish.js'),
  serve: () => import('./commands/serve.js'),
  studio: () => import('./commands/studio.js'),
  eval: () => import('./commands/eval.js'),
  'eval init': () => import('./commands/eval-init.js'),
  review: () => import('./commands/review.js'),
  scorecard: () => import('./commands/scorecard.js'),
  merge: () => import('./commands/merge.js'),
  doctor: () => import('./commands/doctor.js'),
  'image build': () => import('./commands/image-build.js'),
} satisfies Record<string, () => Promise<{ run(operands: Operands, flags: never): Promise<ExitCode> }>>;

/** Declares a command by its whole name. One of two words needs its `parent`. */
export type Define = (name: keyof typeof COMMANDS, description: string, parent?: Command) => Command;

export const TARGET = 'a quoted command, a URL or a saved .json file; or put the command after --';

/** Words past the target are let through, so that the command can say how to quote them. */
export const withTarget = (command: Command, description: string = TARGET): Command =>
  command.argument('[target]', description).allowExcessArguments();

export function definerFor(program: Command, serverCommand: string[]): Define {
  return (name, description, parent = program) =>
    parent
      .command(name.replace(/^\w+ /, ''))
      .description(description)
      .action(async function (this: Command) {
        const { run } = await COMMANDS[name]();
        // A flag that a parent command also has is taken by the parent.
        process.exitCode = await run({ words: this.args, command: serverCommand }, this.optsWithGlobals() as never);
      });
}
