import { EXIT } from './exit-codes.js';

/** Set while there is work that can stop early and still say what it knows. */
let stoppable: AbortController | null = null;

/** Exiting runs the hook that ends every server that we started. A second Ctrl-C always exits. */
export function handleSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () =>
      stoppable && !stoppable.signal.aborted ? stoppable.abort() : process.exit(EXIT.interrupted),
    );
  process.on('SIGHUP', () => process.exit(EXIT.interrupted));
}

/** Runs `work` with a signal that Ctrl-C aborts, for as long as the work has armed it. */
export async function whileInterruptible<T>(
  work: (stop: { signal: AbortSignal; arm(isArmed: boolean): void }) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const arm = (isArmed: boolean): void => {
    stoppable = isArmed ? controller : null;
  };
  try {
    return await work({ signal: controller.signal, arm });
  } finally {
    arm(false);
  }
}
