import { bold, dim, type FormatOptions, Page } from '../base/output/page.js';
import { printableJson, shellLine } from '../base/text.js';

export type Address = { url: string } | { command: string; args: string[] };

/** What to run or paste so that each app reaches a server under this name. */
export function formatAppConfigs(name: string, address: Address, options: FormatOptions = {}): string {
  const page = new Page(options);
  const words = 'url' in address ? [] : [address.command, ...address.args];
  const adding = (app: string, forUrl: (url: string) => string[]): string =>
    shellLine([app, 'mcp', 'add', ...('url' in address ? forUrl(address.url) : [name, '--', ...words])]);
  const entry = (key: string, value: object): string => `"${key}": ${printableJson({ [name]: value })}`;
  const lines = [
    ['Claude Code', '', adding('claude', (url) => ['--transport', 'http', name, url])],
    ['Codex', '', adding('codex', (url) => [name, '--url', url])],
    [
      'OpenCode',
      'opencode.json',
      entry('mcp', 'url' in address ? { type: 'remote', ...address } : { type: 'local', command: words }),
    ],
    [
      'Gemini CLI',
      '~/.gemini/settings.json',
      entry('mcpServers', 'url' in address ? { type: 'http', ...address } : address),
    ],
    ['pi', '~/.pi/agent/mcp.json', entry('mcpServers', address)],
  ];
  for (const [app = '', file, line = ''] of lines) {
    page.line(bold(app), dim(file ? `  in ${file}` : ''));
    page.line(`  ${line}`);
  }
  return page.toString();
}
