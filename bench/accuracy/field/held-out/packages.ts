import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { bin, folderOf, install } from '../install.js';
import { cargo, conda, pypi } from '../packages.js';
import { exec } from '../processes.js';
import type { Package } from '../types.js';

// Servers leave their SDK open-ended, and much of what they answer is the SDK's wording.
export const MCP_1 = 'mcp==1.30.0';
export const MCP_2 = 'mcp==2.4.1';
export const FASTMCP: string[] = ['fastmcp==4.2.10', MCP_2];

const PYTHON_312 = conda('python=3.12');

/** For a server that needs a newer Python than the one on PATH may be. */
export function pypiOn312(...specs: string[]): Package {
  return {
    ...pypi(...specs),
    needs: PYTHON_312.needs,
    async install(folder) {
      await install(PYTHON_312);
      await exec(bin(PYTHON_312, 'python'), ['-m', 'venv', folder]);
      await exec(join(folder, 'bin/python'), ['-m', 'pip', 'install', '--quiet', ...specs]);
    },
  };
}

const UNCHECKED = ['debug', 'debug-assertions', 'overflow-checks'].map((key) => `--config=profile.dev.${key}=false`);

/** An optimised build takes several times as long. Without its checks, a debug build behaves as users' builds do. */
export const crate = (spec: string): Package => ({
  ...cargo(spec, '--debug', ...UNCHECKED),
  id: `cargo+${spec}+quick`,
});

/** The sandbox has another HOME, so rustup must be told where its toolchains are. They are read-only there. */
export const RUSTUP: Package = {
  id: 'rustup-home',
  needs: ['rustup'],
  bin: 'bin',
  async install(folder) {
    mkdirSync(folder);
    symlinkSync((await exec('rustup', ['show', 'home'])).trim(), join(folder, 'home'));
  },
};
export const RUSTUP_HOME: string = join(folderOf(RUSTUP), 'home');
