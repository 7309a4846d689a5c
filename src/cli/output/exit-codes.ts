export const EXIT = { done: 0, gateFailed: 1, usage: 2, notAssessed: 3, interrupted: 130 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export const EXIT_MEANINGS: Record<ExitCode, string> = {
  0: 'Done. Without a gate, findings also exit 0.',
  1: 'A gate or a test failed, or the one call of `call` did.',
  2: 'Wrong usage or config.',
  3: 'The server or an app could not be assessed.',
  130: 'Interrupted.',
};
