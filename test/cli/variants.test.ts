import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { readVariables } from '../../src/base/variables.js';
import { loadConfig, loadEvidence, planEvals, readAppConfig, readArgsFile, readChanges } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { file, folder, tool } from '../support/fixtures.js';

const crlf = (text) => text.replaceAll('\n', '\r\n');
const SAVED = {
  'with a byte-order mark': (text) => `\ufeff${text}`,
  'with CRLF': crlf,
  'in UTF-16 from PowerShell': (text) => Buffer.from(`\ufeff${crlf(text)}`, 'utf16le'),
  'with blank lines': (text) => `\n${text.replaceAll('\n', '\n\n')}\n`,
  'with comments': (text) =>
    /^(\{|export default)/.test(text) ? `// mine\n${text} /* end */` : `# mine\n${text}# end`,
  'with trailing commas': (text) => text.replace(/(?<=[^[{])(\n *[\]}])/g, ',$1'),
};

const KINDS = [
  ['mcp-assay.config', { target: 'node café.js', skip: ['a'] }, async (path) => (await loadConfig(path)).config],
  ['arguments', { id: 'café-7', tags: ['a'] }, readArgsFile],
  ['edits', { tools: { get_a: { description: 'Returns a café.' } } }, readChanges],
  [
    'a.jobs',
    { target: { sample: true }, harness: 'fake', jobs: [{ prompt: 'Which café?', first: 'list_notes' }] },
    async (path) => (await planEvals({ filters: [path] })).evals.map(({ title, runs }) => ({ title, runs })),
  ],
];
const serverIn = async (path) => ({ ...(await readAppConfig(path)), cwd: null, origin: null, words: null });
const asJson = (value) => JSON.stringify(value, null, 2);

describe.each([
  ...KINDS.flatMap(([name, value, read]) => [
    [`${name}.json`, asJson(value), read],
    [`${name}.yaml`, stringify(value), read],
  ]),
  [
    'mcp-assay.config.ts',
    "export default {\n  target: 'node café.js'\n};\n",
    async (path) => (await loadConfig(path)).config,
  ],
  ['tools.json', asJson({ tools: [tool('get_café')] }), async (path) => (await loadEvidence(path)).listing],
  ['.mcp.json', asJson({ mcpServers: { shop: { command: 'node', args: ['café.js'] } } }), serverIn],
  ['config.toml', '[mcp_servers.shop]\ncommand = "node"\nargs = ["café.js"]\n', serverIn],
  [
    '.env.local',
    'FIRST_KEY=café\nexport LAST_KEY="b c"\n',
    (path) => [readVariables(join(path, '..'))].map((all) => [all.FIRST_KEY, all.LAST_KEY]),
  ],
])('%s', (name, clean, read) => {
  const reading = async (content) => {
    const path = file(name, content);
    return JSON.stringify(await read(path)).replaceAll(join(path, '..'), '');
  };

  // YAML, TOML and .env have no place for a trailing comma.
  it.each(Object.entries(SAVED).filter(([, save]) => save(clean) !== clean))(
    'reads like the clean file %s',
    async (_, save) => {
      const expected = await reading(clean);
      expect(expected).toContain('café');
      expect(await reading(save(clean))).toBe(expected);
    },
  );
});

it.each([
  [['test', '--sample', '--fail-undr', 'B'], {}, '--fail-under'],
  [['tets'], {}, 'test'],
  [['test'], { 'mcp-assay.config.yaml': 'target: { sample: true }\nfailUndr: B\n' }, 'failUnder'],
  [['eval'], { 'a.jobs.yaml': 'jobs:\n  - promt: Hi\n' }, 'prompt'],
])('suggests the right word for the typo in %j %j', async (words, files, right) => {
  expect(await cli(words, { cwd: folder(files) })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Did you mean ${right}?`),
  });
});
