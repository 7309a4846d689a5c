import { noteSpending, spentIn } from '../store/runs.js';

/** What a run has spent, and the stopping of it. */
export class Budget {
  spent: number;
  /** Aborted when the run must stop. Attempts under way are dropped, and a resumed run makes them again. */
  readonly signal: AbortSignal;
  /** Why it stopped, unless that was the limit or the user. */
  fault: Error | null = null;
  private readonly stopping = new AbortController();

  constructor(
    readonly limit: number | null,
    private readonly directory: string,
  ) {
    this.spent = spentIn(directory) ?? 0;
    this.signal = this.stopping.signal;
  }

  get isSpent(): boolean {
    return this.limit !== null && this.spent >= this.limit;
  }

  allowsRequest(): boolean {
    if (this.isSpent) this.halt();
    return !this.signal.aborted;
  }

  spend(dollars: number): void {
    this.spent += dollars;
    try {
      noteSpending(this.directory, dollars);
    } catch (error) {
      this.halt(error as Error);
    }
  }

  halt(fault?: Error): void {
    this.fault ??= fault ?? null;
    this.stopping.abort();
  }
}
