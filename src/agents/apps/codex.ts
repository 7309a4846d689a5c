import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { type AppHarness, describeServers, SHARED_SKILL_FOLDER } from './harness.js';

export const codexApp: AppHarness = {
  name: 'codex',
  command: 'codex',
  package: '@openai/codex',
  testedVersion: '0.177.3',
  exposure: 'code',
  wire: 'responses',
  skillFolder: SHARED_SKILL_FOLDER,
  lacksSse: true,
  launch: ({ gateway, home, servers, model, prompt, resumes, confined }) => ({
    files: {
      '.codex/config.toml': stringify({
        model,
        // A provider of our own would lose the built-in tools that come with OpenAI's.
        openai_base_url: `${gateway.url}/v1`,
        mcp_oauth_credentials_store: 'file',
        // Inside our sandbox, its own would shut out the egress proxy.
        sandbox_mode: confined ? 'danger-full-access' : undefined,
        analytics: { enabled: false },
        mcp_servers: describeServers(servers, ({ kind, ...address }) => ({
          ...address,
          // Codex otherwise waits one second for a server, and refuses any tool that a person would have to approve.
          required: true,
          default_tools_approval_mode: 'approve',
        })),
      }),
    },
    env: {
      CODEX_API_KEY: gateway.key,
      // On Windows it asks the system for the home folder, and would find the user's own.
      ...(process.platform === 'win32' ? { CODEX_HOME: join(home, '.codex') } : {}),
    },
    args: ['exec', '--skip-git-repo-check', ...(resumes ? ['resume', '--last'] : []), '--', prompt],
  }),
};
