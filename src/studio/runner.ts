import { basename } from 'node:path';
import { explained, UsageError } from '../base/errors.js';
import { type RunOptions, runEvals } from '../eval/run-evals.js';
import type { Overview } from './types.js';

/** The one run that a studio may have under way. */
export class StudioRunner {
  activity: Pick<Overview, 'running' | 'runProblem'> = { running: false, runProblem: null };
  private stopping = new AbortController();
  private ended: Promise<unknown> = Promise.resolve();

  /** Resolves once the run has got going, and rejects if it could not. */
  start(options: RunOptions): Promise<null> {
    if (this.activity.running) throw new UsageError('A run is under way.', 'Wait for it, or cancel it.');
    this.stopping = new AbortController();
    this.activity = { running: true, runProblem: null };
    return new Promise((resolve, reject) => {
      let hasBegun = false;
      const onEvent: RunOptions['onEvent'] = (event) => {
        if (event.type === 'begun') this.activity.running = basename(event.directory);
        hasBegun = true;
        resolve(null);
      };
      const end = (error: unknown): void => {
        this.activity = { running: false, runProblem: error && hasBegun ? explained(error) : null };
        if (error) reject(error);
      };
      this.ended = runEvals({ ...options, signal: this.stopping.signal, onEvent }).then(() => end(null), end);
    });
  }

  async cancel(): Promise<null> {
    this.stopping.abort();
    await this.ended;
    return null;
  }
}
