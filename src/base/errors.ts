/** A problem that the user can cure. The CLI prints it without a stack trace. */
export class AssayError extends Error {
  constructor(
    message: string,
    readonly cure: string,
    /** The last lines that the failing program printed, with secrets masked. */
    readonly stderr: string[] = [],
  ) {
    super(message);
    this.name = new.target.name;
  }
}

/** Wrong flags, config or input file. Exit code 2. */
export class UsageError extends AssayError {}

/** The server could not be started, reached or listed. Exit code 3. */
export class ServerError extends AssayError {}

/** An agent app could not be found, installed or run. Exit code 3. */
export class AppError extends AssayError {}

export interface Problem {
  message: string;
  cure: string;
  stderr: string[];
}

export const problemOf = ({ message, cure, stderr }: AssayError): Problem => ({
  message,
  cure,
  stderr,
});

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // fetch reports only "fetch failed" and keeps the reason in `cause`.
  const cause = error.cause instanceof Error ? error.cause.message || codeOf(error.cause) : undefined;
  return cause ? `${error.message}: ${cause}` : error.message;
}

/** The error in one line, with its cure and the last of its stderr. */
export const explained = (error: unknown): string =>
  error instanceof AssayError ? [error.message, error.cure, ...error.stderr.slice(-3)].join(' ') : messageOf(error);

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
