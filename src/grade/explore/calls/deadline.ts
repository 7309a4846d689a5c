import type { Evidence } from '../../evidence/types.js';

type Reason = NonNullable<Evidence['stopped']>;

/** Ends the calls of a run, from however deep in them. What is known by then is reported. */
export class RunStopped extends Error {
  constructor(readonly reason: Reason) {
    super(`The run was stopped: ${reason}`);
  }
}

export interface Limits {
  /** Seconds after which no more calls are made. The result is then incomplete. */
  maxTime?: number;
  /** Stops the calls likewise. */
  signal?: AbortSignal;
}

/** When a run must stop: at its time limit, or when it is told to. */
export class Deadline {
  private readonly signal: AbortSignal;
  private readonly waiting = new Set<() => void>();
  private readonly timeout: AbortSignal | null;

  /** The time counts from `startedAt`, on the clock of `performance`. */
  constructor({ maxTime, signal }: Limits = {}, startedAt: number = performance.now()) {
    const left = (maxTime ?? 0) * 1000 - (performance.now() - startedAt);
    this.timeout = maxTime === undefined ? null : AbortSignal.timeout(Math.ceil(Math.max(left, 0)));
    this.signal = AbortSignal.any([this.timeout, signal].filter((one) => one instanceof AbortSignal));
    this.signal.addEventListener('abort', () => {
      for (const stop of this.waiting) stop();
    });
  }

  /** Does `work`, unless the run stops first. */
  within<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const stop = (): void => reject(new RunStopped(this.timeout?.aborted ? 'max-time' : 'interrupted'));
      if (this.signal.aborted) return stop();
      this.waiting.add(stop);
      work()
        .then(resolve, reject)
        .finally(() => this.waiting.delete(stop));
    });
  }
}
