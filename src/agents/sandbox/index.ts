import type { SandboxChoice, SandboxName } from '../specs/sandboxes.js';
import { bubblewrapSandbox } from './bubblewrap.js';
import { containerSandbox } from './container.js';
import { start } from './process.js';
import type { Sandbox } from './sandbox.js';

export const DEFAULT_SANDBOX: SandboxName = process.platform === 'linux' ? 'bubblewrap' : 'container';

const withoutIsolation = (name: SandboxName): Sandbox => ({
  name,
  isolates: false,
  hasOwnSystem: false,
  check: async () => null,
  start: ({ words, env, workspace, piped }) => start(words, { cwd: workspace.work, env, piped }),
});

export function sandboxOf(choice: SandboxChoice): Sandbox {
  const spec = typeof choice === 'string' ? { use: choice } : choice;
  if (spec.use === 'bubblewrap') return bubblewrapSandbox;
  return spec.use === 'container' ? containerSandbox(spec) : withoutIsolation(spec.use);
}
