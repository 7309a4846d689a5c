import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { AppError } from '../../base/errors.js';
import { objectOr, parseJson } from '../../base/json.js';
import { patientFetch } from '../../base/patient-fetch.js';
import type { Variables } from '../gateway/providers.js';
import { type AppHarness, describeServers, SHARED_SKILL_FOLDER } from './harness.js';

const ACCOUNTS = 'https://auth.openai.com/api/accounts';
const LOOK_UP_MS = 30_000;

/** ChatGPT's API wants to be told the workspace that a token belongs to. */
async function workspaceOf(token: string, variables: Variables): Promise<Record<string, string>> {
  const answer = await patientFetch(`${variables.CODEX_AUTHAPI_BASE_URL ?? ACCOUNTS}/v1/user-auth-credential/whoami`, {
    headers: { authorization: `Bearer ${token}` },
    redirect: 'manual',
    signal: AbortSignal.timeout(LOOK_UP_MS),
  });
  const { chatgpt_account_id: id } = objectOr(parseJson(await answer.text()));
  if (typeof id === 'string') return { 'chatgpt-account-id': id };
  throw new AppError(
    `CODEX_ACCESS_TOKEN names no ChatGPT workspace (HTTP ${answer.status}).`,
    "Make a new access token in the workspace's admin console, or set OPENAI_API_KEY.",
  );
}

export const codexApp: AppHarness = {
  name: 'codex',
  command: 'codex',
  package: '@openai/codex',
  testedVersion: '0.177.3',
  exposure: 'code',
  wire: 'responses',
  models: { default: 'gpt-6.3-astra' },
  subscription: {
    variable: 'CODEX_ACCESS_TOKEN',
    baseUrl: 'https://chatgpt.com/backend-api/codex',
    headersFor: workspaceOf,
  },
  searchModel: 'gpt-5.5',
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
