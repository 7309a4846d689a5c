import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli } from '../support/cli.js';
import { folder, object, server, string, tool } from '../support/fixtures.js';
import { lacks } from '../support/programs.js';
import { project, studioIn, useChromium } from '../support/studio.js';

const WORDS = 'Returns every item that the shop has in stock.';
const OVERRIDES = 'mcp-assay.overrides.json';
const read = (cwd, name) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));
const write = (cwd, name, data) => writeFileSync(join(cwd, name), JSON.stringify(data));
const listed = (...tools) => ({ serverInfo: { name: 'shop', version: '1' }, tools });

async function linted(...tools) {
  const cwd = folder({ 'tools.json': listed(...tools), 'mcp-assay.config.json': { target: 'tools.json' } });
  await cli(['lint'], { cwd });
  return cwd;
}

describe.skipIf(lacks('chromium'))("the studio's editor", { timeout: 200_000 }, () => {
  const open = useChromium();

  async function editorOf(cwd, name, env) {
    const url = await studioIn(cwd, env);
    const studio = await open(`${url}#/tools/${name}`);
    const type = (label, text) => studio.page.getByRole('textbox', { name: label, exact: true }).fill(text);
    const save = async () => {
      await studio.press('button', 'Save to the draft');
      await studio.page.getByRole('button', { name: 'Undo unsaved changes' }).waitFor({ state: 'detached' });
    };
    return { ...studio, url, type, save };
  }

  it.each(['on the page', 'in a terminal'])('keeps what was typed and a fix that is accepted %s', async (where) => {
    const cwd = await linted(tool('list_items', { inputSchema: object({ 'filter[name]': string() }) }));
    const { press, sees, type, save } = await editorOf(cwd, 'list_items');
    await type('Description', WORDS);
    if (where === 'in a terminal') await cli(['fix', '--accept-all'], { cwd });
    else await press('button', 'Accept the fix of input-name-refused').then(() => sees('The fix is in the draft.'));
    await save();
    expect(read(cwd, OVERRIDES).draft.tools.list_items).toMatchObject({
      description: WORDS,
      inputs: { 'filter[name]': expect.any(String) },
    });
  });

  it('shows a tool that changed under its override and asks, and removes the override of a dropped tool', async () => {
    const cwd = await linted(tool('list_items'), tool('list_shelves'));
    const { page, press, sees, type, save, url } = await editorOf(cwd, 'list_items');
    await type('Description', WORDS).then(save);
    await page.goto(`${url}#/tools/list_shelves`);
    await page.getByRole('heading', { name: 'list_shelves' }).waitFor();
    await type('Description', 'Returns every shelf of the shop.').then(save);
    write(cwd, 'tools.json', listed(tool('list_items', { description: 'Returns only the sold items.' })));
    await cli(['lint'], { cwd });
    await page.reload();
    await press('button', 'Remove the override');
    await sees('The override is removed.');
    await page.goto(`${url}#/tools/list_items`);
    await page.getByLabel('The new definition').getByText('Returns only the sold items.').waitFor();
    expect(await page.getByRole('button', { name: 'Save to the draft' }).count()).toBe(0);
    await press('button', 'Keep my override');
    await sees('Save to the draft');
    expect(Object.entries(read(cwd, OVERRIDES).draft.tools)).toMatchObject([['list_items', { description: WORDS }]]);
  });

  it('shows an edit before and after, discards a draft, and asks before it rolls back one version', async () => {
    const cwd = await linted(tool('list_items'));
    const { page, press, sees, type, save } = await editorOf(cwd, 'list_items');
    for (const version of [1, 2]) {
      await type('Description', `${WORDS} Edition ${version}.`).then(save);
      await press('button', 'Publish…');
      await press('button', 'Publish all the same');
      await sees(`Published, version ${version}`);
    }
    await type('Description', 'A draft of no use.').then(save);
    const change = page.getByLabel('Before and after').locator('del, ins');
    expect(await change.allTextContents()).toEqual([tool('list_items').description, 'A draft of no use.']);
    await press('button', 'Discard…');
    await press('button', 'Discard it');
    await sees('Published, version 2');

    const rolledBack = () => read(cwd, OVERRIDES).published.map((one) => Boolean(one.rolledBack));
    await press('button', 'Roll back…');
    await sees('Roll back version 2?');
    expect(rolledBack()).toEqual([false, false]);
    await page.getByRole('button', { name: 'Roll back one version' }).dblclick();
    await sees('Version 2 is rolled back.');
    expect(rolledBack()).toEqual([false, true]);
  });

  it('ignores a finding for one tool alone, and keeps it ignored under a new name', async () => {
    const bare = { inputSchema: object({ shelf: { type: 'string' } }) };
    const cwd = await linted(tool('list_items', bare), tool('list_shelves', bare), tool('list_orders', bare));
    const { page, press, sees, type, save } = await editorOf(cwd, 'list_items');
    await press('button', 'Ignore input-undescribed');
    await page.getByLabel('Why it does not apply').fill('It is plain.');
    await page.keyboard.press('Enter');
    await sees('It is ignored.');
    await type('Name', 'list_stock').then(save);
    const { findings, ignored } = (await cli(['lint', '--draft', '--json'], { cwd })).json();
    const toolsOf = (list) => list.filter(({ rule }) => rule === 'input-undescribed').flatMap(({ tools }) => tools);
    expect([toolsOf(findings).sort(), toolsOf(ignored)]).toEqual([['list_orders', 'list_shelves'], ['list_stock']]);
    await press('button', 'Restore input-undescribed');
    await sees('It is restored.');
  });

  it('asks when the same part of a schema was changed elsewhere', async () => {
    const withId = (description) => object({ id: string({ description }) });
    const cwd = await linted(tool('list_items', { inputSchema: withId('First.') }));
    const [mine, other] = [await editorOf(cwd, 'list_items'), await editorOf(cwd, 'list_items')];
    await mine.type('Input schema', JSON.stringify(withId('Mine.')));
    await other.type('Input schema', JSON.stringify(withId('Theirs.'))).then(other.save);
    await mine.press('button', 'Save to the draft');
    await mine.page.getByRole('alert').getByText('changed elsewhere').waitFor();
    const saved = () => read(cwd, OVERRIDES).draft.tools.list_items.inputSchema.properties.id.description;
    expect(saved()).toBe('Theirs.');
    await mine.press('button', 'Keep mine').then(mine.save);
    expect(saved()).toBe('Mine.');
  });

  it("does not let a draft's new name carry an ignore over to the server's own tool of that name", async () => {
    const refused = { inputSchema: object({ 'filter[name]': string() }) };
    const cwd = await linted(tool('search', refused), tool('search_old', refused));
    await cli(['ignore', 'input-name-refused:search_old', '--reason', 'It is unused.'], { cwd });
    write(cwd, 'edits.json', { tools: { search: { hidden: true }, search_old: { name: 'search' } } });
    await cli(['fix', '--apply', 'edits.json'], { cwd });
    const capOf = async (...flags) => (await cli(['lint', ...flags, '--json'], { cwd })).json().cap;
    expect([await capOf(), await capOf('--draft')]).toEqual(['error', null]);
  });

  it('gives only the error for a fix whose words are unchanged', async () => {
    const cwd = await linted(tool('list_items', { description: 'List items' }));
    const { page, press, sees } = await open(await studioIn(cwd));
    await press('button', 'Write the fix of');
    await press('button', 'Add to the draft');
    await sees('nothing is changed');
    expect([await page.getByRole('status').textContent(), existsSync(join(cwd, OVERRIDES))]).toEqual(['', false]);
  });

  it("refuses the target's secret in a description", async () => {
    const { command, args } = server([tool('list_items')]);
    const cwd = folder({
      'mcp-assay.config.json': { target: { command, args, env: { SHOP_TOKEN: '${SHOP_TOKEN}' } } },
    });
    const env = { SHOP_TOKEN: 'tok-4f9a8b7c6d5e' };
    await cli(['lint'], { cwd, env });
    const { page, press, type } = await editorOf(cwd, 'list_items', env);
    await type('Description', `${WORDS} Use tok-4f9a8b7c6d5e.`);
    await press('button', 'Save to the draft');
    await page
      .getByRole('alert')
      .getByText(/secret/)
      .waitFor();
    expect(existsSync(join(cwd, OVERRIDES))).toBe(false);
  });

  it('calls a grade of lint "definitions only", and follows a change of the config', async () => {
    const cwd = await linted(tool('list_items', { inputSchema: object({ 'filter[name]': string() }) }));
    const { page, sees } = await open(await studioIn(cwd));
    await sees('(definitions only)');
    expect(await page.locator('.source').allTextContents()).toEqual([expect.stringMatching(/^lint /)]);
    const before = await page.locator('.grade').textContent();
    write(cwd, 'mcp-assay.config.json', { target: 'tools.json', rules: { 'input-name-refused': 'off' } });
    await page.reload();
    expect([before, await page.locator('.grade').textContent()]).toEqual(['C', 'A']);
  });

  it('explains a grade, grades again, and goes from a finding to its rule', async () => {
    const cwd = await project();
    const { page, press, sees } = await open(await studioIn(cwd));
    expect(await page.getByLabel('Why this grade').textContent()).toMatch(
      /valid calls.*capped at C by an error.*proved/,
    );
    const { at } = read(cwd, '.mcp-assay/latest/test.json');
    await press('button', 'Grade again…');
    await press('button', 'Run it');
    await sees('The server is graded again.');
    expect(read(cwd, '.mcp-assay/latest/test.json').at).not.toBe(at);
    await press('link', 'input-name-refused');
    await sees('Good');
  });

  it('keeps an announcement that comes just as an earlier timer is due', async () => {
    const { page, press } = await open(await studioIn(await linted(tool('list_items'))));
    await page.addInitScript(() => {
      const later = setTimeout;
      window.due = [];
      window.setTimeout = (work, ms) => (ms >= 1000 ? -window.due.push(work) : later(work, ms));
    });
    await page.reload();
    await press('button', 'Grade again…');
    const status = page.locator('.announcement');
    await status.evaluate((element) => {
      new MutationObserver(() => {
        for (const work of window.due.splice(0)) work();
        element.dataset.changed = '';
      }).observe(element, { childList: true, characterData: true, subtree: true });
    });
    await press('button', 'Run it');
    await page.locator('.announcement[data-changed]').waitFor({ state: 'attached' });
    expect(await status.textContent()).toBe('The server is graded again.');
  });
});
