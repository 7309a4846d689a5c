import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, it, onTestFinished } from 'vitest';
import { shellLine } from '../../src/base/text.js';
import { cli } from '../support/cli.js';
import { folder, object, string } from '../support/fixtures.js';
import { listen, sdkHandler } from '../support/http.js';
import { official } from '../support/official.js';
import { printedCommand } from '../support/proxy.js';

async function clientOf(cwd, target, mode = 'legacy') {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ ...(await printedCommand(cwd, target)), cwd: folder() }));
  onTestFinished(() => client.close());
  return client;
}

it('serves a chained tool over the official filesystem server', async () => {
  const root = folder({ 'a/plan.md': 'Ship on Friday.' });
  const { command, args } = official('filesystem', [root]);
  const target = shellLine([command, ...args]);
  const chain = {
    description: 'Returns the text of the first file whose name matches.',
    inputSchema: object({ pattern: string(), lines: { type: 'integer' } }, ['pattern']),
    steps: [
      { tool: 'search_files', as: 'found', arguments: { path: root, pattern: '**/{{input.pattern}}' } },
      { tool: 'read_text_file', arguments: { path: '{{found.lines.0}}', head: '{{input.lines}}' } },
    ],
  };
  const cwd = folder({
    'edits.json': {
      chains: { read_match: chain },
      tools: { write_file: { hidden: true }, move_file: { approval: 'It cannot be undone.' } },
    },
  });
  await cli(['fix', target, '--apply', 'edits.json'], { cwd });
  await cli(['publish', '--yes'], { cwd });
  const client = await clientOf(cwd, target);
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'read_match').annotations).toEqual({ readOnlyHint: true });
  expect(tools.find(({ name }) => name === 'move_file').description).toMatch(
    /approval before each call\. It cannot be undone\.$/,
  );
  const read = async (given) => (await client.callTool({ name: 'read_match', arguments: given })).content[0].text;
  expect(await read({ pattern: 'plan.md' })).toBe('Ship on Friday.');
  expect(await read({ pattern: 'none.md' })).toMatch(/^Step 2 of 2 \(read_text_file\) failed/);
  expect(await read({})).toContain('Correct the arguments');
  await expect(
    client.callTool({ name: 'write_file', arguments: { path: join(root, 'x'), content: '' } }),
  ).rejects.toThrow('Unknown tool');
});

it('maps a renamed input back into the header that a stateless HTTP server wants', async () => {
  const url = `${await listen(sdkHandler())}/mcp`;
  const cwd = folder();
  await cli(
    [
      'fix',
      url,
      '--tool',
      'get_weather',
      '--rename',
      'get_sky',
      '--rename-input',
      'region=place',
      '--instructions',
      'Ask for a place.',
    ],
    { cwd },
  );
  await cli(['publish', '--yes'], { cwd });
  const client = await clientOf(cwd, url, { pin: '2026-07-28' });
  expect(client.getInstructions()).toBe('Ask for a place.');
  expect((await client.callTool({ name: 'get_sky', arguments: { place: 'Zürich' } })).content[0].text).toBe('sunny');
});
