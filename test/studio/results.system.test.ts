import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { APPS } from '../../src/agents/apps/index.js';
import { writeJson } from '../../src/base/write.js';
import { runDirectories } from '../../src/eval/store/runs.js';
import { judge, loadRun } from '../../src/index.js';
import { APP_CASES, appEvidence } from '../grade/rules/app-cases.js';
import { cli } from '../support/cli.js';
import { folder, object, server, string, tool, writer } from '../support/fixtures.js';
import { scriptedModel } from '../support/model.js';
import { lacks } from '../support/programs.js';
import { evalIn } from '../support/runs.js';
import { project, studioIn, useChromium } from '../support/studio.js';

const env = { MCP_ASSAY_CACHE: process.env.MCP_ASSAY_CACHE };
const appFlag = (name) => ['--app', `${name}@${APPS[name].testedVersion}`];
const replying = (reply) => ({ use: 'fake', script: [[{ reply }]] });

describe.skipIf(lacks('chromium'))("the studio's results", { timeout: 300_000 }, () => {
  const open = useChromium();

  it('strikes out a text that Claude Code withholds, and shows what Codex cuts as one block', async () => {
    const target = server([
      tool('get_stock', {
        run: () => ({
          ...text(
            'Warning: these figures are three weeks old, since the nightly import has failed. Do not order from them.',
          ),
          structuredContent: { lamps: 12 },
        }),
      }),
      tool('list_rows', {
        run: () => json(Array.from({ length: 3000 }, (_, id) => ({ id, name: `Customer ${id}`, status: 'active' }))),
      }),
    ]);
    const cwd = folder();
    await cli(['apps', target.line, ...appFlag('claude-code'), ...appFlag('codex')], { cwd, env });
    const url = await studioIn(cwd);
    const { page, sees } = await open(`${url}#/apps/get_stock`);
    const column = (title) => page.locator('.app', { has: page.getByRole('heading', { name: title }) });
    expect(await column('Claude Code').locator('del').first().textContent()).toContain('three weeks old');
    expect(await column('Claude Code').locator('summary .tag').first().textContent()).toBe('partly lost');
    await page.goto(`${url}#/apps/list_rows`);
    await sees(/The model got [\d,]+ of 1\d\d,\d{3} characters/);
    expect(await column('Codex').locator('details[open] del').count()).toBe(1);
  });

  it('marks a result as lost exactly when a finding says so', async () => {
    const rules = ['app-result-cut', 'app-result-lost', 'app-result-half'];
    const specs = rules.flatMap((id) => [...APP_CASES[id].faulty.map(([spec]) => spec), ...APP_CASES[id].correct]);
    const cwd = folder();
    mkdirSync(join(cwd, '.mcp-assay/latest'), { recursive: true });
    const { page } = await open(`${await studioIn(cwd)}#/apps/list_items`);
    const [found, marked] = [[], []];
    for (const spec of specs) {
      const evidence = appEvidence(spec);
      const report = await judge(evidence);
      writeJson(join(cwd, '.mcp-assay/latest/apps.json'), {
        format: 1,
        at: new Date().toISOString(),
        report,
        evidence,
      });
      await page.reload();
      found.push(report.findings.some(({ rule }) => rules.includes(rule)));
      marked.push((await page.locator('.app summary .tag').first().textContent()) !== 'whole');
    }
    expect(marked).toEqual(found);
    expect(new Set(found).size).toBe(2);
  });

  it('compares from the earlier run to the later, whichever is open', async () => {
    const jobs = (harness) => ({
      target: { sample: true },
      harness,
      runs: 8,
      jobs: [{ prompt: 'Up?', answer: 'yes' }],
    });
    const cwd = folder();
    for (const reply of ['No.', 'Yes.']) {
      writeFileSync(join(cwd, 'a.jobs.json'), JSON.stringify(jobs(replying(reply))));
      await evalIn(cwd);
    }
    const url = await studioIn(cwd);
    for (const directory of runDirectories(cwd)) {
      const { page, sees } = await open(`${url}#/runs/${directory.split('/').at(-1)}`);
      await page.getByLabel('With').selectOption({ index: 1 });
      await sees('helped');
      expect(await page.getByLabel('Comparison').textContent()).toMatch(/Earlier.*Later.*Up\?0 of 88 of 8higher/);
    }
  });

  it('gives only the error when a run cannot start', async () => {
    const cwd = folder({ 'a.jobs.json': { target: 'no-such-program', harness: 'fake', jobs: [{ prompt: 'Up?' }] } });
    const { page, press } = await open(`${await studioIn(cwd)}#/runs`);
    await press('button', 'Start a run…');
    await press('button', 'Show the plan');
    await page.getByRole('button', { name: 'Start', exact: true }).press('Enter');
    await page.getByRole('alert').getByText('no-such-program').waitFor();
    writeFileSync(join(cwd, 'a.jobs.json'), JSON.stringify({ target: { sample: true }, jobs: [{ prompt: 'Up?' }] }));
    await page.getByRole('button', { name: 'Start', exact: true }).press('Enter');
    await page.getByRole('alert').getByText('harness').waitFor();
    expect(await page.getByRole('status').textContent()).toBe('');
  });

  it('reruns the failed jobs, marks a cancelled run, and keeps the last whole run on the scorecard', async () => {
    const cwd = await project();
    const { page, press, sees } = await open(`${await studioIn(cwd)}#/runs`);
    await page.locator('tbody a').press('Enter');
    await page.getByLabel('Only failures').check();
    expect(await page.getByLabel('Jobs by harness').locator('tbody th').allTextContents()).toEqual(['banner']);
    await press('button', 'Rerun the failed jobs…');
    await page.getByRole('checkbox', { name: 'banner', checked: true }).waitFor();
    await page.getByRole('spinbutton', { name: 'Runs' }).fill('900');
    await press('button', 'Show the plan');
    await sees('900 attempts');
    await page.getByRole('button', { name: 'Start', exact: true }).press('Enter');
    await sees(/^running$/);
    await expect
      .poll(() => runDirectories(cwd).flatMap((one) => loadRun(one).attempts).length, { timeout: 60_000 })
      .toBeGreaterThan(2);
    await press('button', 'Cancel the run');
    await sees(/cancelled at \d+ of 900/);
    await press('link', 'Scorecard');
    expect(await page.locator('.metric', { hasText: 'Task pass rate' }).textContent()).toContain('1/2');
    await evalIn(cwd, ['banner']);
    await page.reload();
    expect(await page.locator('.metric', { hasText: 'Task pass rate' }).textContent()).toContain('1/2');
  });

  it('opens a run of a real app, with its cost, tokens and transcript', async () => {
    const model = await scriptedModel({
      *total({ call }) {
        return `It is ${yield* call('shop', 'get_total')}`;
      },
    });
    const harness = {
      use: 'claude-code',
      version: APPS['claude-code'].testedVersion,
      baseUrl: model.baseUrl,
      apiKeyEnv: 'MODEL_KEY',
      price: { input: 2, output: 10 },
    };
    const file = {
      target: server([tool('get_total', { run: () => text('twelve lamps') })]).line,
      name: 'shop',
      sandbox: lacks('bwrap') ? 'local' : 'bubblewrap',
      runs: 1,
      harness,
      jobs: [{ prompt: 'How many? (total)', answer: 'twelve' }],
    };
    const cwd = folder({ 'a.jobs.json': file });
    await evalIn(cwd, [], { MODEL_KEY: model.key });
    const { page, press, sees } = await open(`${await studioIn(cwd)}#/runs`);
    await page.locator('tbody a').press('Enter');
    expect(await page.getByLabel('Cells').textContent()).toMatch(/claude-code.*\d,\d{3}\$0\.0*[1-9]/);
    await press('link', 'Attempt 1: pass');
    await sees('mcp__shop__get_total');
    expect(await page.locator('.transcript').textContent()).toMatch(
      /tokens in, \d+ out · \$0\.\d.*It is twelve lamps/s,
    );
  });

  it('saves no test that would delete a record by an ID of the last run, and asks before a skipped tool', async () => {
    const cwd = folder({ 'mcp-assay.config.json': { target: { sample: true } } });
    await cli(['test', '--allow-writes', '--probes'], { cwd });
    writeFileSync(
      join(cwd, 'mcp-assay.config.json'),
      JSON.stringify({ target: { sample: true }, skip: ['list_notes'] }),
    );
    const { page, press, sees } = await open(`${await studioIn(cwd)}#/calls`);
    await page.getByLabel('Find').fill('delete_note {"id":"n');
    await press('link', 'delete_note');
    await press('button', 'Save as a test…');
    await page.getByRole('button', { name: 'Save', exact: true }).press('Enter');
    await sees('may belong to another record');
    await page.keyboard.press('Escape');
    await press('link', 'All calls');
    await press('link', 'list_notes');
    await press('button', 'Send again');
    await expect(sees('Send this call?')).resolves.toBeUndefined();
  });

  it('saves a faulty reply as a test that fails, and grades the draft once there is one', async () => {
    const target = server([
      tool('list_items', { run: () => json([{ id: 'it-1' }]) }),
      tool('get_item', {
        inputSchema: object({ id: string() }, ['id']),
        run: ({ id }) => (id === 'it-1' ? json({ id, name: 'Lamp' }) : text('Error: no such item')),
      }),
    ]);
    const cwd = folder({ 'mcp-assay.config.json': { target: { command: target.command, args: target.args } } });
    await cli(['test'], { cwd });
    const { page, press, sees } = await open(`${await studioIn(cwd)}#/calls`);
    await page.getByRole('checkbox').check();
    await press('link', 'get_item');
    await press('button', 'Save as a test…');
    await sees('expects an error in its place');
    await page.getByRole('button', { name: 'Save', exact: true }).press('Enter');
    await sees('The test is in');
    expect((await cli(['test', '--json'], { cwd })).json().tests).toMatchObject([{ outcome: 'fail' }]);

    await cli(['fix', '--tool', 'get_item', '--hide'], { cwd });
    await press('link', 'Scorecard');
    await page.reload();
    await sees('with --draft to include your edits');
    await press('button', 'Grade again…');
    await sees('mcp-assay test --draft');

    await cli(['test', '--draft'], { cwd });
    await cli(['fix', '--discard'], { cwd });
    await page.reload();
    await press('button', 'Grade again…');
    await sees('mcp-assay test');
    expect(await page.getByRole('dialog').innerText()).not.toContain('--draft');
  });

  it('saves no test that a broken tool would pass', async () => {
    const target = server([
      tool('list_items', { run: () => text("Error: TypeError: Cannot read properties of undefined (reading 'x')") }),
      tool('list_rows', { run: () => refuse("TypeError: Cannot read properties of undefined (reading 'x')") }),
    ]);
    const cwd = folder({ 'mcp-assay.config.json': { target: { command: target.command, args: target.args } } });
    await cli(['test'], { cwd });
    const url = await studioIn(cwd);
    const save = async (name, outcome) => {
      const { page, press, sees } = await open(`${url}#/calls`);
      await page.getByRole('link', { name }).first().click();
      await press('button', 'Send again');
      await sees('The new reply');
      await press('button', 'Save as a test…');
      await sees('This reply is a fault');
      await page.getByRole('button', { name: 'Save', exact: true }).press('Enter');
      await sees(outcome);
    };
    await (await open(`${url}#/apps`)).sees(/^mcp-assay apps --install$/);
    await save('list_items', 'would pass on it');
    await save('list_rows', 'The test is in');
    expect((await cli(['test', '--json'], { cwd })).json().tests).toMatchObject([{ outcome: 'fail' }]);
  });

  it('shows where a value came from, sends an edited call, saves it as a test, and asks before a write', async () => {
    const target = server([
      tool('list_items', { run: () => both({ items: [{ id: 'it-1' }, { id: 'it-2' }] }) }),
      tool('get_item', {
        inputSchema: object({ id: string() }, ['id']),
        run: ({ id }) =>
          /^it-\d$/.test(id) ? both({ id, name: `Lamp ${id}` }) : refuse('No such item. Use list_items.'),
      }),
      writer('add_item', 'Adds an item to the shop.', object(), { run: () => text('Added.') }),
    ]);
    const cwd = folder({ 'mcp-assay.config.json': { target: { command: target.command, args: target.args } } });
    await cli(['test', '--allow', 'add_item'], { cwd });
    const { page, press, sees } = await open(`${await studioIn(cwd)}#/calls`);
    await page.getByLabel('Find').fill('it-1');
    await press('link', 'get_item');
    await sees('an ID from a reply (list_items)');
    await page.getByLabel('Arguments').fill('{"id":"it-7"}');
    await press('button', 'Send again');
    await page.getByLabel('The new reply').getByText('Lamp it-7').first().waitFor();
    await press('button', 'Save as a test…');
    await page.getByRole('button', { name: 'Save', exact: true }).press('Enter');
    await sees('The test is in');
    expect((await cli(['test', '--allow', 'add_item', '--json'], { cwd })).json().tests).toMatchObject([
      { name: 'get_item with id: it-7', outcome: 'pass' },
    ]);

    const writes = target.calls('add_item').length;
    await press('link', 'All calls');
    await page.reload();
    await press('link', 'add_item');
    await press('button', 'Send again');
    await sees('It may change real data');
    expect(target.calls('add_item')).toHaveLength(writes);
    await press('button', 'Send it');
    await sees('The new reply');
    await press('link', 'Scorecard');
    await press('button', 'Grade again…');
    await press('button', 'Run it');
    await sees('The server is graded again.');
    expect(target.calls('add_item')).toHaveLength(writes + 1);
  });
});
