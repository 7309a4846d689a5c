import type { Progress } from '../../mcp/client/connect.js';

const CLEAR_LINE = '\r\u001b[2K';
const STAGES = { starting: 'Starting the server', listing: 'Listing its tools', closing: 'Waiting for it to exit' };

export interface StatusLine {
  /** Whether stderr is a terminal. If not, `show` does nothing. */
  isLive: boolean;
  show(status: string, restartsClock?: boolean): void;
  /** Writes a line that stays. */
  say(line: string): void;
}

/** Runs `work` with a status line on stderr. */
export async function withStatus<T>(work: (status: StatusLine) => Promise<T>): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === 'dumb')
    return work({ isLive: false, show: () => {}, say: (line) => stderr.write(`${line}\n`) });
  let status = '';
  let since = Date.now();
  const draw = (): void => {
    const seconds = Math.floor((Date.now() - since) / 1000);
    const line = status && `${status}…${seconds > 0 ? ` ${seconds} s` : ''}`;
    stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
  };
  const clear = (): void => void stderr.write(CLEAR_LINE);
  const timer = setInterval(draw, 1000);
  process.once('exit', clear);
  const show: StatusLine['show'] = (text, restartsClock = true) => {
    status = text.replace(/[^ -~]/g, '?');
    if (restartsClock) since = Date.now();
    draw();
  };
  try {
    return await work({ isLive: true, show, say: (line) => stderr.write(`${CLEAR_LINE}${line}\n`) });
  } finally {
    clearInterval(timer);
    process.off('exit', clear);
    clear();
  }
}

function progressText(progress: Progress): string {
  if (progress.stage === 'calling') return `Calling ${progress.tool}`;
  if (progress.stage === 'waiting') return `Waiting ${progress.seconds} s for the server's rate limit`;
  if ('app' in progress) return `${progress.stage === 'installing' ? 'Installing' : 'Running'} ${progress.app}`;
  return STAGES[progress.stage];
}

export function withProgress<T>(work: (onProgress?: (progress: Progress) => void) => Promise<T>): Promise<T> {
  return withStatus(({ isLive, show }) => work(isLive ? (progress) => show(progressText(progress)) : undefined));
}
