import { dirname, resolve } from 'node:path';
import { type Json, type JsonObject, mapStrings, objectOr } from '../../../base/json.js';
import { ShellCommand } from '../../../base/process/shell.js';
import { within } from '../../../base/process/wait.js';
import type { Secrets } from '../../../base/secrets/secrets.js';
import { excerpt, quote } from '../../../base/text.js';
import { filled, NothingThere, nameOfStep, referable, referencesIn } from '../../../mcp/protocol/references.js';
import { plainResult } from '../../../mcp/protocol/reply.js';
import { addArguments, addFromCommand } from '../../../mcp/target/target-secrets.js';
import type { Call } from '../../evidence/types.js';
import { failureOf } from '../../suite/expect.js';
import type { CommandStep, Expectation } from '../../suite/schema.js';
import type { Snapshots } from '../../suite/snapshots.js';
import { steadied } from '../../suite/steady.js';
import { type Failure, isCall, type Step, type ToolStep } from '../../suite/types.js';
import type { Deadline } from '../calls/deadline.js';

const COMMAND_SECONDS = 300;
/** A shorter ID could be in a reply by chance. */
const SHORTEST_MASKED = 6;

/** A step with its references filled. */
export type Asked = Pick<ToolStep, 'kind' | 'tool' | 'elicit'> & { arguments: JsonObject };

export interface StepMeans {
  /** The path of the tests file. */
  path: string;
  secrets: Secrets;
  deadline: Deadline;
  snapshots: Snapshots;
  updatesSnapshots: boolean;
  /** Takes each command, so that what it leaves running is ended with the run. */
  started: ShellCommand[];
  send(step: Asked): Promise<Call>;
  /** Told of each call that went through, and was as expected. */
  onPassed?(call: Call): void;
}

/** Runs steps in order, each with the results of those before it. */
export class Steps {
  readonly scope: JsonObject;
  private readonly folder: string;
  private readonly referred = new Map<string, string>();

  /** `title` is that of a test, or says that these steps set up or tear down. */
  constructor(
    private readonly title: string,
    private readonly means: StepMeans,
    earlier: JsonObject = {},
  ) {
    this.folder = resolve(dirname(means.path));
    this.scope = { ...earlier, env: { ...process.env }, folder: this.folder, lbrace: '{' };
  }

  /** Resolves to the first failure. */
  async run(steps: Step[]): Promise<Failure | null> {
    for (const [at, step] of steps.entries()) {
      const failure = isCall(step) ? await this.call(step, at) : await this.command(step);
      if (failure) return failure;
    }
    return null;
  }

  /** A reference is never put into a command, so no reply can become one. */
  private async command({ run, timeout = COMMAND_SECONDS, lineOf }: Step & CommandStep): Promise<Failure | null> {
    const { secrets, deadline, started } = this.means;
    addFromCommand(secrets, run);
    const command = await deadline.within(async () => new ShellCommand(run, this.folder));
    started.push(command);
    // One that is cut short must not go on beside the teardown.
    const exit = await deadline
      .within(() => within(timeout * 1000, command.exit))
      .catch((error) => command.stop().then(() => Promise.reject(error)));
    if (exit?.ok) return null;
    if (!exit) await command.stop();
    const diff = secrets.maskLines(command.lastLines()).map((line) => `+ ${excerpt(line, 200)}`);
    return {
      line: lineOf(),
      message: `${quote(secrets.mask(run), 80)} ${exit?.detail ?? `did not end within ${timeout} s`}.`,
      diff,
    };
  }

  private fill(template: Json | undefined): Json | undefined {
    for (const path of referencesIn(template)) {
      const value = filled(`{{${path}}}`, this.scope);
      if (!path.startsWith('env.') && typeof value === 'string' && value.length >= SHORTEST_MASKED)
        this.referred.set(value, `<${path}>`);
    }
    return filled(template, this.scope);
  }

  private async call(step: ToolStep, at: number): Promise<Failure | null> {
    const { secrets, send, onPassed } = this.means;
    const { tool, lineOf } = step;
    let [asked, expected]: [Asked, Expectation] = [{ kind: step.kind, tool, arguments: {} }, {}];
    try {
      asked = this.fill({ ...asked, arguments: step.arguments ?? {}, elicit: step.elicit }) as Asked;
      expected = objectOr(this.fill(step.expect as Json));
    } catch (error) {
      if (!(error instanceof NothingThere)) throw error;
      const earlier = objectOr(this.scope[error.message.split('.')[0] ?? '']).text;
      const diff = typeof earlier === 'string' ? [`+ ${excerpt(secrets.mask(earlier), 300)}`] : [];
      return {
        line: lineOf('arguments'),
        message: `${tool} was not called, since there is no ${error.message}.`,
        diff,
      };
    }
    addArguments(secrets, asked.arguments);
    const call = await send(asked);
    const failure =
      failureOf(call, expected, lineOf, secrets) ?? this.capture(step, call) ?? this.snapshot(step, at, call);
    if (!failure && !expected.error && step.kind === 'tool') onPassed?.(call);
    return failure;
  }

  private capture(step: ToolStep, { reply }: Call): Failure | null {
    const { text, data } = plainResult(reply);
    const result = referable(text, data ?? undefined);
    this.scope[nameOfStep(step)] = result;
    for (const [name, pattern] of Object.entries(step.capture ?? {})) {
      const found = new RegExp(pattern, 'm').exec(text);
      const diff = [`+ ${excerpt(this.means.secrets.mask(text), 300)}`];
      if (!found)
        return {
          line: step.lineOf('capture', name),
          message: `${step.tool} answered with no ${name} to capture.`,
          diff,
        };
      result[name] = found[1] ?? found[0];
    }
    return null;
  }

  private snapshot({ tool, writtenAs = tool, expect, lineOf }: ToolStep, at: number, { reply }: Call): Failure | null {
    if (!expect?.snapshot) return null;
    const { secrets, snapshots, updatesSnapshots } = this.means;
    const { text, data } = plainResult(reply);
    const names = [...this.referred, [this.folder, '<folder>'] as const];
    const named = (whole: string): string => names.reduce((rest, [value, name]) => rest.replaceAll(value, name), whole);
    const masks = expect.snapshot === true ? [] : expect.snapshot.mask;
    const value = steadied(
      mapStrings(secrets.maskAll(data ?? text), named, named),
      masks.map((path) => path.replace(/^data\./, '').split('.')),
    );
    const failure = snapshots.check(`${this.title} > ${at + 1} ${writtenAs}`, value, updatesSnapshots);
    return failure && { ...failure, message: `${tool} ${failure.message}`, line: lineOf('expect', 'snapshot') };
  }
}
