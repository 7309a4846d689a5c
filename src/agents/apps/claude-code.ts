import { join } from 'node:path';
import { type AppHarness, commonEntry, describeServers } from './harness.js';

export const claudeCodeApp: AppHarness = {
  name: 'claude-code',
  command: 'claude',
  package: '@anthropic-ai/claude-code',
  testedVersion: '2.1.358',
  exposure: 'search',
  wire: 'anthropic',
  models: {
    default: 'claude-opus-5-6',
    opus: 'claude-opus-5-6',
    sonnet: 'claude-sonnet-5-6',
    haiku: 'claude-haiku-5-5',
  },
  subscription: { variable: 'CLAUDE_CODE_OAUTH_TOKEN' },
  skillFolder: '.claude/skills',
  launch: ({ gateway, home, servers, model, prompt, resumes, confined, subscribed }) => ({
    files: { 'mcp.json': { mcpServers: describeServers(servers, commonEntry) } },
    env: {
      ANTHROPIC_BASE_URL: gateway.url,
      // With a token it sends the headers that a subscription needs.
      [subscribed ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY']: gateway.key,
      // Some versions turn their default tool search off for any base URL but Anthropic's.
      ENABLE_TOOL_SEARCH: 'true',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      // On macOS this also names the keychain entry, which a new HOME would not hide.
      CLAUDE_CONFIG_DIR: join(home, '.claude'),
    },
    args: [
      ...['--mcp-config', join(home, 'mcp.json'), '--strict-mcp-config'],
      ...Object.keys(servers).flatMap((name) => ['--allowedTools', `mcp__${name}`]),
      ...(confined ? ['--allowedTools', 'Bash,Edit,Write,Read,WebFetch,WebSearch,Skill'] : []),
      ...(resumes ? ['--continue'] : []),
      ...(model ? ['--model', model] : []),
      ...['--print', '--', prompt],
    ],
  }),
};
