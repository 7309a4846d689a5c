import { type AppHarness, describeServers, GENERIC_MODEL, limitsOf, PROVIDER, SHARED_SKILL_FOLDER } from './harness.js';

const CLIENTS = {
  anthropic: '@ai-sdk/anthropic',
  responses: '@ai-sdk/openai',
  chat: '@ai-sdk/openai-compatible',
  gemini: '@ai-sdk/google',
};

export const opencodeApp: AppHarness = {
  name: 'opencode',
  command: 'opencode',
  package: 'opencode-ai',
  testedVersion: '1.19.5',
  exposure: 'upfront',
  skillFolder: SHARED_SKILL_FOLDER,
  acpArgs: () => ['acp'],
  launch: ({ gateway, servers, model = GENERIC_MODEL, wire = 'chat', prompt, resumes, confined }) => ({
    files: {
      '.config/opencode/opencode.json': {
        autoupdate: false,
        model: `${PROVIDER}/${model}`,
        provider: {
          [PROVIDER]: {
            npm: CLIENTS[wire],
            options: { baseURL: `${gateway.url}/v1`, apiKey: gateway.key },
            // A model that is not said to take images is sent an error in their place.
            models: { [model]: { limit: limitsOf(model), modalities: { input: ['text', 'image'], output: ['text'] } } },
          },
        },
        mcp: describeServers(servers, (server) =>
          server.kind === 'stdio'
            ? { type: 'local', command: [server.command, ...server.args] }
            : { type: 'remote', url: server.url },
        ),
      },
    },
    env: { OPENCODE_DISABLE_MODELS_FETCH: '1' },
    // With no title, the model would first be asked for one.
    args: ['run', '--title', 'mcp-assay', ...(confined ? ['--auto'] : []), ...(resumes ? ['--continue'] : [])],
    // As an argument, it would reach the model in quotes, with its own quotes escaped.
    input: prompt,
  }),
};
