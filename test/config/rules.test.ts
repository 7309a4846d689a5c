import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cli, ROOT } from '../support/cli.js';
import { findingOf, folder, server, tool } from '../support/fixtures.js';

const example = (name) =>
  new RegExp(`// ${name}\\n(.*?)\`\`\``, 's').exec(readFileSync(join(ROOT, 'docs/custom-rules.md'), 'utf8'))[1];
const [RULE, CONFIG] = [example('rules/no-todo.ts'), example('mcp-assay.config.ts')];
const tools = [tool('birds', { description: 'Returns the stored birds, newest first. TODO' })];

it("runs the docs' own rule from a TypeScript config, and ignores its finding by key", async () => {
  const cwd = folder({ 'rules/no-todo.ts': RULE, 'mcp-assay.config.ts': CONFIG, 'tools.json': tools });
  const lint = async () => (await cli(['lint', 'tools.json', '--json'], { cwd })).json();
  expect((await lint()).findings).toMatchObject([{ key: 'acme/no-todo:birds', severity: 'warning' }]);
  expect((await cli(['scorecard', '--json'], { cwd })).json().findings).toMatchObject([{ rule: 'acme/no-todo' }]);
  expect(await cli(['ignore', 'acme/no-todo:birds', '--reason', 'Next week.'], { cwd })).toMatchObject({ code: 0 });
  expect(await lint()).toMatchObject({ findings: [], ignored: [{ rule: 'acme/no-todo' }] });
});

it('finds a rule by its path from a YAML config in another folder', async () => {
  const config = 'customRules: [rules/no-todo.ts]\nrules:\n  acme/no-todo: error\n  name-without-verb: off\n';
  const cwd = folder({ 'ci/rules/no-todo.ts': RULE, 'ci/assay.yaml': config, 'tools.json': tools });
  const { code, json } = await cli(['lint', 'tools.json', '--config', 'ci/assay.yaml', '--json', '--fail-under', 'B'], {
    cwd,
  });
  expect([code, findingOf(json(), 'acme/no-todo').severity, json().findings.length]).toEqual([1, 'error', 1]);
});

it.each([
  [{ rules: { 'name-without-verbs': 'off' } }, {}, 'Did you mean name-without-verb?'],
  [{ rules: { 'name-without-verb': false } }, {}, 'expected off, note, warning or error'],
  [{ customRules: ['gone.ts'] }, {}, 'gone.ts: there is no such file'],
  [{ customRules: ['a.ts'] }, { 'a.ts': 'export const rule = {};' }, 'export default defineRule'],
  [{ customRules: ['a.ts'] }, { 'a.ts': RULE.replace(/ +part: .*\n/, '') }, 'at part'],
])('refuses %j before it starts the server', async (config, files, said) => {
  const target = server(tools);
  const cwd = folder({ 'mcp-assay.config.json': config, ...files });
  expect(await cli(['test', target.line], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(said) });
  expect(target.pids()).toEqual([]);
});
