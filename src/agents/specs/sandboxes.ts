// What `mcp-assay/sandbox` exports.

export const SANDBOX_NAMES = ['bubblewrap', 'container', 'local', 'fake'] as const;
export type SandboxName = (typeof SANDBOX_NAMES)[number];

export interface SandboxSpec {
  use: SandboxName;
  /** For a container: `docker` or `podman`. By default whichever is on PATH. */
  engine?: string;
  /** For a container. By default the one that `mcp-assay image build` makes. */
  image?: string;
}

export type SandboxChoice = SandboxSpec | SandboxName;

export const bubblewrap = (): SandboxSpec => ({ use: 'bubblewrap' });
export const container = (options: Omit<SandboxSpec, 'use'> = {}): SandboxSpec => ({ ...options, use: 'container' });
/** No isolation: the agent's shell runs as you. */
export const localSandbox = (): SandboxSpec => ({ use: 'local' });
/** A throw-away folder with no isolation, which takes the fake harness only. */
export const fakeSandbox = (): SandboxSpec => ({ use: 'fake' });
