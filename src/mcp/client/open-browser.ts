import { spawn } from 'node:child_process';

const OPENERS: Record<string, string[]> = { darwin: ['open'], win32: ['rundll32', 'url.dll,FileProtocolHandler'] };

export function openInBrowser(url: string): void {
  const [command = 'xdg-open', ...args] = process.env.BROWSER
    ? [process.env.BROWSER]
    : (OPENERS[process.platform] ?? []);
  const browser = spawn(command, [...args, url], { stdio: 'ignore', detached: true });
  // With no browser here, the user opens the printed address.
  browser.on('error', () => {});
  browser.unref();
}
