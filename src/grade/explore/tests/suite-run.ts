import type { JsonObject } from '../../../base/json.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { TestResult } from '../../evidence/types.js';
import { onlyReads } from '../../suite/against-listing.js';
import type { Snapshots } from '../../suite/snapshots.js';
import { type Failure, isCall, type Step, type Suite, type Test } from '../../suite/types.js';
import type { Permissions } from '../calls/selection.js';
import { type StepMeans, Steps } from './steps.js';

/** What is the same for every file of a run. */
export type SharedMeans = Omit<StepMeans, 'path' | 'snapshots'>;

/** The steps before the first call, and the rest. */
function splitAtCall(steps: Step[]): [commands: Step[], rest: Step[]] {
  const first = steps.some(isCall) ? steps.findIndex(isCall) : steps.length;
  return [steps.slice(0, first), steps.slice(first)];
}

/** One file's set-up, tests and teardown. Commands at the start of the one and the end of the other run with no server. */
export class SuiteRun {
  /** Why none of its steps may run, or no further one. */
  blocked: string | null = null;
  private readonly outcomes = new Map<Test, TestResult>();
  private readonly failures: TestResult[] = [];
  private scope: JsonObject = {};
  private readonly begun = { commands: false, calls: false };

  constructor(
    readonly suite: Suite,
    private readonly snapshots: Snapshots,
    private readonly permissions: Permissions,
  ) {}

  /** Why these steps may not run, or `null`. */
  async objection(steps: Step[], tools: Tool[]): Promise<string | null> {
    const { allowWrites, skip = [], skipIfListed = [] } = this.permissions;
    for (const step of steps) {
      if (isCall(step) && [...skip, ...skipIfListed].includes(step.tool)) return `you asked to skip ${step.tool}`;
      if (this.suite.isTrusted || allowWrites || (isCall(step) && (await onlyReads(step, tools)))) continue;
      const what = isCall(step) ? `${step.tool} is not a read` : 'it runs a command';
      return `${what}, and this is not the config's own target. Add --allow-writes, or name the file with --tests`;
    }
    return null;
  }

  async beforeStart(means: SharedMeans): Promise<Failure | null> {
    const [commands] = splitAtCall(this.suite.setup);
    this.blocked ??= await this.objection(commands, []);
    this.begun.commands = !this.blocked;
    return this.blocked ? null : this.steps('setup', means).run(commands);
  }

  /** Resolves to whether it went well. */
  async setUp(means: SharedMeans): Promise<boolean> {
    if (this.blocked) return true;
    this.begun.calls = true;
    const steps = this.steps('setup', means);
    this.scope = steps.scope;
    const failure = await steps.run(splitAtCall(this.suite.setup)[1]);
    if (failure) this.failures.push(this.failed('setup', failure));
    this.blocked = failure && 'its setup failed';
    return !failure;
  }

  async runTest(test: Test, tools: Tool[], means: SharedMeans): Promise<void> {
    const skip = test.skip ?? this.blocked ?? (await this.objection(test.steps, tools));
    const before = this.snapshots.written.size;
    const failure = skip ? null : await this.steps(test.name, means).run(test.steps);
    const passed = this.snapshots.written.size > before ? `its snapshot was written to ${this.snapshots.path}` : null;
    this.outcomes.set(
      test,
      failure ? this.failed(test.name, failure) : this.result(test, skip ? 'skipped' : 'pass', skip ?? passed),
    );
  }

  /** A step that fails does not keep the others from cleaning up. `tools` is `null` once the server has ended. */
  async tearDown(means: SharedMeans, tools: Tool[] | null): Promise<void> {
    if (!(tools ? this.begun.calls : this.begun.commands)) return;
    const [last, first] = splitAtCall(this.suite.teardown.toReversed());
    const steps = this.steps('teardown', means);
    for (const step of (tools ? first : last).toReversed()) {
      const failure = (await this.objection([step], tools ?? [])) ? null : await steps.run([step]);
      if (failure) this.failures.push(this.failed('teardown', failure));
    }
  }

  saveSnapshots(mayPrune: boolean): void {
    const ranAll = this.suite.tests.every((test) => this.outcomes.get(test)?.outcome === 'pass');
    this.snapshots.save(mayPrune && ranAll);
  }

  results(): TestResult[] {
    const unrun = (test: Test): TestResult => this.result(test, 'skipped', this.blocked ?? 'the run was stopped first');
    return [...this.failures, ...this.suite.tests.map((test) => this.outcomes.get(test) ?? unrun(test))];
  }

  private steps(title: string, means: SharedMeans): Steps {
    return new Steps(title, { ...means, path: this.suite.path, snapshots: this.snapshots }, this.scope);
  }

  private result({ name, line }: Test, outcome: TestResult['outcome'], message: string | null): TestResult {
    return { name, outcome, file: this.suite.path, line, message, diff: [] };
  }

  private failed(name: string, failure: Failure): TestResult {
    return { name, outcome: 'fail', file: this.suite.path, ...failure };
  }
}
