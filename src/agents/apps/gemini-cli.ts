import { type AppHarness, commonEntry, describeServers, SHARED_SKILL_FOLDER } from './harness.js';

const ANSWER_WAIT_MS = 600_000;

/**
 * With no model named, the app first asks a model which one to use. Unattended, it hides each tool that would need
 * approval, and with it any server's tool of the same name.
 */
const commonArgs = (model = 'pro'): string[] => ['--approval-mode=yolo', '--model', model];

export const geminiCliApp: AppHarness = {
  name: 'gemini-cli',
  command: 'gemini',
  package: '@google/gemini-cli',
  testedVersion: '0.72.0',
  exposure: 'upfront',
  wire: 'gemini',
  models: { default: 'gemini-3.1-pro-preview-customtools' },
  skillFolder: SHARED_SKILL_FOLDER,
  acpArgs: ({ model }) => [...commonArgs(model), '--acp'],
  launch: ({ gateway, servers, model, prompt, resumes }) => ({
    files: {
      '.gemini/settings.json': {
        general: { enableAutoUpdate: false },
        // By default it hangs up after 60 s, which the gateway may spend on waiting for a busy API.
        model: { requestTimeoutMs: ANSWER_WAIT_MS },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        // With nobody to approve calls, the tools of an untrusted server are left out.
        mcpServers: describeServers(servers, (server) => ({ ...commonEntry(server), trust: true })),
      },
    },
    env: {
      GOOGLE_GEMINI_BASE_URL: gateway.url,
      GEMINI_API_KEY: gateway.key,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      // Keeps it away from the user's keychain.
      GEMINI_FORCE_FILE_STORAGE: 'true',
    },
    args: [...commonArgs(model), ...(resumes ? ['--resume', 'latest'] : []), `--prompt=${prompt}`],
  }),
};
