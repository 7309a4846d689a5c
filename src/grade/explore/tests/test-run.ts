import { ServerError, UsageError } from '../../../base/errors.js';
import { objectOr } from '../../../base/json.js';
import type { ShellCommand } from '../../../base/process/shell.js';
import type { Secrets } from '../../../base/secrets/secrets.js';
import { didYouMean } from '../../../base/text.js';
import type { Features } from '../../../mcp/client/features.js';
import { listTools } from '../../../mcp/client/listing.js';
import { type Tool, toolOf } from '../../../mcp/protocol/tool.js';
import type { Listing } from '../../../mcp/protocol/types.js';
import type { Call, TestResult } from '../../evidence/types.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { isAbout, isListed, onlyReads, requireListed } from '../../suite/against-listing.js';
import { loadSuite } from '../../suite/load.js';
import { Snapshots } from '../../suite/snapshots.js';
import { isCall, type Suite, stepsOf, type TestsSource, variablesOf } from '../../suite/types.js';
import { exampleDraft } from '../arguments/example-draft.js';
import type { CallRequest } from '../calls/caller.js';
import { Caller } from '../calls/caller.js';
import { Deadline, type Limits, RunStopped } from '../calls/deadline.js';
import type { Permissions } from '../calls/selection.js';
import { type Knowledge, learnExample } from '../values/knowledge.js';
import { sendStep } from './send-step.js';
import type { Asked } from './steps.js';
import { type Renamer, type SharedMeans, SuiteRun } from './suite-run.js';

export interface SuiteOptions {
  /** The paths of `*.tests.yaml` files. Their steps run as they are written, whatever the tools do. */
  tests?: string[];
  /** @internal Those that were found, and not named. `text` stands for one that is not written yet. */
  foundTests?: (TestsSource & { text?: string })[];
  /** Run only the tests whose names hold one of these texts. */
  testNames?: string[];
  /** Write each snapshot anew, in place of comparing with it. */
  updateSnapshots?: boolean;
  /** @internal Run the tests, and make no call of our own. */
  onlyTests?: boolean;
}

/** A file that only lies in the folder may be another program's, and must not stop the run. */
async function opened(source: TestsSource, text?: string): Promise<{ suite: Suite; snapshots: Snapshots }> {
  try {
    return { suite: await loadSuite(source, text), snapshots: await Snapshots.beside(source) };
  } catch (error) {
    if (source.isTrusted || !(error instanceof UsageError)) throw error;
    const tests = [{ name: source.path, line: 1, skip: error.message, steps: [] }];
    return { suite: { ...source, setup: [], teardown: [], tests, mistake: error }, snapshots: Snapshots.none() };
  }
}

function picked(suites: Suite[], names: string[]): Suite[] {
  const has = (name: string, part: string): boolean => name.toLowerCase().includes(part.toLowerCase());
  const all = suites.flatMap(({ tests }) => tests.map(({ name }) => name));
  const unknown = names.find((part) => !all.some((name) => has(name, part)));
  if (unknown !== undefined)
    throw new UsageError(
      `No test has "${unknown}" in its name.`,
      `${didYouMean(unknown, all)}Give --test-name a part of one.`,
    );
  return suites.map((suite) => ({
    ...suite,
    tests: suite.tests.filter(({ name }) => names.length === 0 || names.some((part) => has(name, part))),
  }));
}

/** The user's own tests, from the commands before the server starts to those after it has ended. */
export class TestRun {
  private tools: Tool[] = [];
  private features: Features = {};
  private readonly started: ShellCommand[] = [];

  private constructor(
    private readonly runs: SuiteRun[],
    private readonly options: SuiteOptions & Limits,
    private readonly secrets: Secrets,
  ) {}

  static async load(options: SuiteOptions & Permissions & Limits, secrets: Secrets): Promise<TestRun> {
    const named: SuiteOptions['foundTests'] = (options.tests ?? []).map((path) => ({ path, isTrusted: true }));
    const files = [];
    for (const { text, ...source } of [...named, ...(options.foundTests ?? [])]) files.push(await opened(source, text));
    const suites = files.map(({ suite }) => suite);
    // Known before any step, since an earlier reply or command may show them.
    for (const name of suites.flatMap(stepsOf).flatMap(variablesOf)) secrets.add(name, process.env[name] ?? '', false);
    const chosen = picked(suites, options.testNames ?? []);
    const runs = files.map(({ snapshots }, at) => new SuiteRun(chosen[at] as Suite, snapshots, options));
    return new TestRun(runs, options, secrets);
  }

  /** Whether a step answers a question of the server's, so that the handshake must offer that. */
  get answersQuestions(): boolean {
    return this.runs.some(({ suite }) => stepsOf(suite).some((step) => isCall(step) && step.elicit !== undefined));
  }

  follow(names: Renamer): void {
    for (const run of this.runs) run.follow(names);
  }

  results(): TestResult[] {
    return this.runs.flatMap((run) => run.results());
  }

  /** Runs `work`, which starts and ends the server, between the commands that need none. */
  async around<T>(work: () => Promise<T>): Promise<T> {
    try {
      for (const run of this.runs) {
        // After Ctrl-C the run goes on to its first call, stops there, and reports.
        const failure = await run
          .beforeStart(this.means(null, new Deadline({ signal: this.options.signal })))
          .catch((error) => (error instanceof RunStopped ? null : Promise.reject(error)));
        if (failure)
          throw new ServerError(
            `${run.suite.path}:${failure.line}: ${failure.message}`,
            'Fix that step of the setup.',
            failure.diff.map((line) => line.slice(2)),
          );
      }
      return await work();
    } finally {
      for (const run of this.runs.toReversed()) await run.tearDown(this.means(null, new Deadline()), null);
      await Promise.all(this.started.map((command) => command.stop()));
    }
  }

  /** Checks the files against the listing, with no call. `mayGrow` leaves out the tools that a setup may yet add. */
  async check(tools: Tool[], mayGrow: boolean): Promise<void> {
    this.tools = tools;
    for (const run of this.runs.filter(({ blocked }) => !blocked)) {
      const { suite } = run;
      const steps = mayGrow && suite.setup.some(isCall) ? suite.setup : stepsOf(suite);
      if (!suite.isTrusted && !isAbout(suite, tools, this.features)) {
        run.blocked = 'its file names no tool that this server lists';
        continue;
      }
      try {
        if (suite.mistake) throw suite.mistake;
        requireListed(suite.path, steps, tools, this.features);
      } catch (error) {
        if (suite.isTrusted || !(error instanceof UsageError)) throw error;
        run.refuse(error);
      }
      run.blocked ??= await run.objection(suite.setup, tools);
    }
  }

  /** What would be run, and why not. */
  async planned(
    tools: Tool[],
    features: Features,
  ): Promise<{ name: string; steps: string[]; skipped: string | null }[]> {
    this.features = features;
    await this.check(tools, true);
    const all = [];
    for (const run of this.runs) {
      const { setup, tests, teardown } = run.suite;
      const parts = [
        { name: 'setup', steps: setup, skip: null },
        ...tests,
        { name: 'teardown', steps: teardown, skip: null },
      ];
      for (const { name, steps, skip } of parts.filter((part) => part.steps.length > 0))
        all.push({
          name,
          steps: steps.map((step) => (isCall(step) ? step.tool : `$ ${this.secrets.mask(step.run)}`)),
          skipped: skip ?? run.blocked ?? (await run.objection(steps, tools)),
        });
    }
    return all;
  }

  /** Sets up and runs the tests. What passes is added to `knowledge`, and the caller sets up each later connection too. */
  async run(caller: Caller, listing: Listing, tools: Tool[], knowledge: Knowledge): Promise<void> {
    const { connection } = caller;
    connection.secrets.include(this.secrets);
    this.features = listing;
    await this.check(tools, objectOr(objectOr(listing.capabilities).tools).listChanged === true);
    const passed: Call[] = [];
    const means: SharedMeans = {
      ...this.means(caller, caller.deadline),
      onPassed: (call) => {
        // Only a call that was as expected shows that its tool works.
        (caller.calls.at(-1) as Call).purpose = 'test';
        passed.push(call);
      },
    };
    for (const run of this.runs) await run.setUp(means);
    const isComplete = this.runs.every(({ suite, blocked }) => blocked || isListed(stepsOf(suite), tools));
    const added = isComplete ? [] : (await listTools(connection)).tools.map((raw) => toolOf(raw));
    await this.check([...tools, ...added.filter(({ name }) => !tools.some((tool) => tool.name === name))], false);

    caller.setUpEachSession(async () => {
      const again = {
        ...means,
        onPassed: undefined,
        send: (step: Asked) => this.ask(caller, step, (request) => caller.exchange(request)),
      };
      for (const run of this.runs) if (!(await run.setUp(again))) return false;
      return true;
    });
    for (const run of this.runs) {
      for (const test of run.suite.tests) await run.runTest(test, this.tools, means);
      run.saveSnapshots(means.updatesSnapshots && !this.options.testNames?.length);
    }
    for (const call of passed.filter((one) => one.valid && succeeded(one)))
      learnExample(knowledge, this.toolNamed(call.tool), call, await onlyReads(call, this.tools));
  }

  /** Its calls are no evidence, and no deadline holds them back. */
  async tearDown(caller: Caller): Promise<void> {
    const hasCalls = this.runs.some(({ suite }) => suite.teardown.some(isCall));
    if (!hasCalls) return;
    caller.setUpEachSession(async () => true);
    await caller.revive();
    const last = new Caller(caller.connection);
    for (const run of this.runs.toReversed()) await run.tearDown(this.means(last, last.deadline), this.tools);
  }

  private toolNamed(name: string): Tool {
    return this.tools.find((tool) => tool.name === name) ?? toolOf({ name });
  }

  private async ask(caller: Caller, step: Asked, call: (request: CallRequest) => Promise<Call>): Promise<Call> {
    const { connection, deadline } = caller;
    const { kind, tool: name, arguments: args } = step;
    const tool = this.toolNamed(name);
    connection.requests.elicit = step.elicit;
    try {
      return await (kind === 'tool'
        ? call({ tool, purpose: 'test-other', draft: exampleDraft(tool, args), repeatable: false })
        : deadline.within(() => sendStep(connection, step)));
    } finally {
      connection.requests.elicit = undefined;
    }
  }

  private means(caller: Caller | null, deadline: Deadline): SharedMeans {
    return {
      secrets: caller?.connection.secrets ?? this.secrets,
      deadline,
      started: this.started,
      updatesSnapshots: this.options.updateSnapshots ?? false,
      send: async (step) => {
        const live = caller as Caller;
        await live.revive();
        return this.ask(live, step, (request) => live.send(request));
      },
    };
  }
}
