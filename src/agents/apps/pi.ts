import {
  type AppHarness,
  commonEntry,
  describeServers,
  GENERIC_MODEL,
  limitsOf,
  PROVIDER,
  SHARED_SKILL_FOLDER,
} from './harness.js';

const APIS = {
  anthropic: 'anthropic-messages',
  responses: 'openai-responses',
  chat: 'openai-completions',
  gemini: 'google-generative-ai',
};

/** Even after `--`, pi takes an argument that starts with @ for a file. */
const asMessage = (prompt: string): string => prompt.replace(/^@/, ' @');

export const piApp: AppHarness = {
  name: 'pi',
  command: 'pi',
  package: '@earendil-works/pi-coding-agent',
  testedVersion: '1.10.0',
  exposure: 'code',
  skillFolder: SHARED_SKILL_FOLDER,
  lacksSse: true,
  skipsServerWait: true,
  launch: ({ gateway, servers, model = GENERIC_MODEL, wire = 'chat', prompt, resumes }) => ({
    files: {
      '.pi/agent/models.json': {
        providers: {
          [PROVIDER]: {
            api: APIS[wire],
            baseUrl: wire === 'anthropic' ? gateway.url : `${gateway.url}/v1`,
            apiKey: gateway.key,
            models: [{ id: model, input: ['text', 'image'], contextWindow: limitsOf(model).context }],
          },
        },
      },
      '.pi/agent/mcp.json': { mcpServers: describeServers(servers, commonEntry) },
    },
    env: { PI_OFFLINE: '1' },
    args: [
      '--provider',
      PROVIDER,
      '--model',
      model,
      ...(resumes ? ['--continue'] : []),
      '--print',
      '--',
      asMessage(prompt),
    ],
  }),
};
