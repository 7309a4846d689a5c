import type { UsageError } from '../../../base/errors.js';
import type { JsonObject } from '../../../base/json.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { TestResult } from '../../evidence/types.js';
import { onlyReads } from '../../suite/against-listing.js';
import type { Snapshots } from '../../suite/snapshots.js';
import { type Failure, isCall, type Step, type Suite, type Test, variablesOf } from '../../suite/types.js';
import type { Permissions } from '../calls/selection.js';
import { type StepMeans, Steps } from './steps.js';

/** Gives tools and inputs the names under which they are served. */
export interface Renamer {
  suite(suite: Suite): Suite;
  options(permissions: Permissions): Permissions;
}

/** What is the same for every file of a run. */
export type SharedMeans = Omit<StepMeans, 'path' | 'snapshots'>;

const NOT_OWN = "and this is not the config's own target.";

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
  private readonly tornDown = new Set<Step>();
  private mistake: string | null = null;
  private scope: JsonObject = {};
  private readonly begun = { commands: false, calls: false };

  constructor(
    public suite: Suite,
    private readonly snapshots: Snapshots,
    private permissions: Permissions,
  ) {}

  follow(names: Renamer): void {
    this.suite = names.suite(this.suite);
    this.permissions = names.options(this.permissions);
  }

  /** Why these steps may not run, or `null`. */
  async objection(steps: Step[], tools: Tool[]): Promise<string | null> {
    const { allowWrites, skip = [], skipIfListed = [] } = this.permissions;
    for (const step of steps) {
      if (isCall(step) && [...skip, ...skipIfListed].includes(step.tool)) return `you asked to skip ${step.tool}`;
      if (this.suite.isTrusted) continue;
      const [variable] = variablesOf(step);
      if (!isCall(step) || variable)
        return `it ${variable ? `uses $${variable}` : 'runs a command'}, ${NOT_OWN} Name the file with --tests`;
      if (!allowWrites && (step.elicit || (step.kind === 'tool' && !(await onlyReads(step, tools)))))
        return `${step.tool} is not a read, ${NOT_OWN} Add --allow-writes, or name the file with --tests`;
    }
    return null;
  }

  async beforeStart(means: SharedMeans): Promise<Failure | null> {
    const [commands] = splitAtCall(this.suite.setup);
    this.blocked ??= await this.objection(commands, []);
    await means.deadline.within(async () => {
      this.begun.commands = !this.blocked;
    });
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
    const { teardown } = this.suite;
    const due = tools
      ? teardown.slice(0, teardown.findLastIndex(isCall) + 1)
      : teardown.filter((step) => !isCall(step) && !this.tornDown.has(step));
    const steps = this.steps('teardown', means);
    for (const step of due) {
      this.tornDown.add(step);
      const failure = (await this.objection([step], tools ?? [])) ? null : await steps.run([step]);
      if (failure) this.failures.push(this.failed('teardown', failure));
    }
  }

  saveSnapshots(mayPrune: boolean): void {
    const ranAll = this.suite.tests.every((test) => this.outcomes.get(test)?.outcome === 'pass');
    this.snapshots.save(mayPrune && ranAll);
  }

  /** A mistake in a file that nobody named fails it, and the server is still graded. */
  refuse({ message, cure }: UsageError): void {
    this.mistake = `${message} ${cure}`;
    this.blocked = 'its file has a mistake';
  }

  results(): TestResult[] {
    if (this.mistake) return [this.failed(this.suite.path, { line: 1, message: this.mistake, diff: [] })];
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
