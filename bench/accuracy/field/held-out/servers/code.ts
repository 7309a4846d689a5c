import { join } from 'node:path';
import { writeFiles } from '../../files.js';
import { go, pypi } from '../../packages.js';
import { HOME, PROJECT } from '../../paths.js';
import { exec } from '../../processes.js';
import type { FieldServer } from '../../types.js';
import { crate, MCP_1, RUSTUP, RUSTUP_HOME } from '../packages.js';
import { GO_PROJECT, PYTHON_PROJECT, RUST_PROJECT } from '../seeds/projects.js';

export const CODE_SERVERS: FieldServer[] = [
  {
    name: 'rust-mcp-server',
    packages: [crate('rust-mcp-server@0.4.1'), RUSTUP],
    setUp: () => writeFiles(PROJECT, RUST_PROJECT),
    command: ['rust-mcp-server'],
    // Build output is not data, and without the network each retry only costs time.
    env: { RUSTUP_HOME, CARGO_TARGET_DIR: join(HOME, 'target'), CARGO_NET_RETRY: '0' },
  },
  {
    name: 'gopls',
    packages: [go('golang.org/x/tools/gopls@v0.23.0')],
    setUp: () => writeFiles(PROJECT, GO_PROJECT),
    command: ['gopls', 'mcp'],
  },
  {
    name: 'code-index-mcp',
    packages: [pypi('code-index-mcp==2.17.1', MCP_1)],
    async setUp() {
      writeFiles(PROJECT, PYTHON_PROJECT);
      // In a git project it may search only tracked files.
      await exec('git', ['add', ...Object.keys(PYTHON_PROJECT)], { cwd: PROJECT });
    },
    command: ['code-index-mcp', '--project-path', PROJECT],
  },
];
