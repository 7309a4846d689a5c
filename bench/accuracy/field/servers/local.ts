import { join } from 'node:path';
import { SITE, SITE_URL } from '../backends/site.js';
import { folderOf } from '../install.js';
import { NODE_22, npm, pypi } from '../packages.js';
import { PROJECT } from '../paths.js';
import { onPath } from '../processes.js';
import type { FieldServer } from '../types.js';
import * as workspace from './workspaces.js';

const CHROMIUM = onPath('chromium') ?? 'chromium';
const PANDA = npm('@pandacss/mcp@1.12.1', '@pandacss/dev@1.12.1');
const NX = npm('nx-mcp@0.25.0', 'nx@24.0.7');
const ESLINT = npm('@eslint/mcp@0.3.13', '@eslint/js@10.0.1');
const MASTRA = npm('@mastra/mcp-docs-server@1.2.27');

export const LOCAL_SERVERS: FieldServer[] = [
  {
    name: 'desktop-commander',
    packages: [npm('@wonderwhy-er/desktop-commander@0.2.52'), NODE_22],
    needs: ['chromium'],
    setUp: workspace.desktopCommander,
    command: ['desktop-commander'],
  },
  {
    name: 'playwright',
    packages: [npm('@playwright/mcp@0.0.83'), NODE_22],
    needs: ['chromium'],
    backends: [SITE],
    firstStep: { tool: 'browser_navigate', arguments: { url: `${SITE_URL}/orders.html` } },
    command: ['playwright-mcp', '--headless', '--no-sandbox', '--isolated', '--executable-path', CHROMIUM],
  },
  {
    name: 'chrome-devtools',
    packages: [npm('chrome-devtools-mcp@1.11.0'), NODE_22],
    needs: ['chromium'],
    backends: [SITE],
    firstStep: { tool: 'navigate_page', arguments: { pageId: 1, url: `${SITE_URL}/orders.html` } },
    command: [
      ...['chrome-devtools-mcp', '--headless', '--isolated', '--executablePath', CHROMIUM],
      ...['--chromeArg=--no-sandbox', '--no-usage-statistics'],
    ],
  },
  {
    name: 'angular',
    packages: [npm('@angular/cli@22.2.7'), NODE_22],
    setUp: workspace.angular,
    command: ['ng', 'mcp'],
  },
  {
    name: 'shadcn',
    packages: [npm('shadcn@4.23.1'), NODE_22],
    backends: [SITE],
    setUp: workspace.shadcn,
    command: ['shadcn', 'mcp'],
  },
  { name: 'panda', packages: [PANDA, NODE_22], setUp: () => workspace.panda(PANDA), command: ['panda-mcp'] },
  { name: 'repomix', packages: [npm('repomix@1.18.1'), NODE_22], command: ['repomix', '--mcp'] },
  {
    name: 'nx',
    packages: [NX, NODE_22],
    setUp: () => workspace.nx(NX),
    command: ['nx-mcp', PROJECT, '--no-minimal', '--disableTelemetry'],
    env: { NX_DAEMON: 'false' },
  },
  {
    name: 'n8n',
    packages: [npm('n8n-mcp@2.87.0'), NODE_22],
    command: ['n8n-mcp'],
    env: { MCP_MODE: 'stdio', LOG_LEVEL: 'error', DISABLE_CONSOLE_OUTPUT: 'true', N8N_MCP_TELEMETRY_DISABLED: 'true' },
  },
  {
    name: 'next-devtools',
    packages: [npm('next-devtools-mcp@0.4.0'), NODE_22],
    setUp: workspace.next,
    command: ['next-devtools-mcp'],
  },
  {
    name: 'eslint',
    packages: [ESLINT, NODE_22],
    setUp: () => workspace.eslint(ESLINT),
    command: ['node', join(folderOf(ESLINT), 'node_modules/@eslint/mcp/src/mcp-cli.js')],
  },
  {
    name: 'mastra',
    packages: [MASTRA, NODE_22],
    setUp: () => workspace.linkModules(MASTRA),
    command: ['mcp-docs-server'],
  },
  {
    name: 'excel',
    packages: [npm('@negokaz/excel-mcp-server@0.12.0'), NODE_22],
    needs: ['python3'],
    setUp: workspace.excel,
    command: ['excel-mcp-server'],
  },
  {
    name: 'backlog',
    packages: [npm('backlog.md@1.52.0'), NODE_22],
    setUp: workspace.backlog,
    command: ['backlog', 'mcp', 'start'],
  },
  {
    name: 'mcp-server-git',
    packages: [pypi('mcp-server-git==2026.8.18')],
    command: ['mcp-server-git', '--repository', PROJECT],
  },
];
