import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { runDirectories } from '../../src/eval/store/runs.js';
import { loadRun, startStudio } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { folder } from '../support/fixtures.js';
import { lacks } from '../support/programs.js';
import { MARKUP, project, studioIn, useChromium } from '../support/studio.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

describe.skipIf(lacks('chromium'))('in Chromium', { timeout: 200_000 }, () => {
  const open = useChromium();

  it('goes by keyboard from a finding to an accepted fix, a higher score and a publish', async () => {
    const cwd = await project();
    const { page, press, sees } = await open(await studioIn(cwd));
    await press('button', 'Accept the fix of input-name-refused:list_items');
    await press('link', 'See what it changes');
    await sees('Definitions:');
    const [, before, after] = /score \w (\d+)% → \w (\d+)%/.exec(await page.getByLabel('Overrides').textContent());
    expect(Number(after)).toBeGreaterThan(Number(before));
    await press('button', 'Publish…');
    await sees('No job has been run on this draft');
    await press('button', 'Publish all the same');
    await sees('Published, version 1');
    expect((await cli(['lint', '--published', '--json'], { cwd })).json()).toMatchObject({
      cap: null,
      overrides: { version: 'published' },
    });
    await press('link', 'Runs');
    await sees('edited since this run');
  });

  it('scores an edit as it is typed, and ignores and restores a finding', async () => {
    const { page, press, sees } = await open(`${await studioIn(await project())}#/tools/get_total`);
    await page.getByRole('textbox', { name: 'Description' }).fill('Returns how many items the shop has in stock.');
    await sees(/Quality 10\.0 \(was [0-8]/);
    await page.getByLabel('Input schema').fill('{');
    await sees('not a JSON object');
    await page.getByLabel('Input schema').fill('{"type":"object"}');
    await press('button', 'Save to the draft');
    await sees('Remove the override');
    await press('button', 'Ignore result-half-empty:get_total');
    await page.getByLabel('Why it does not apply').fill('Only Claude uses it.');
    await page.keyboard.press('Enter');
    await sees('Nothing to fix.');
    await press('link', 'All tools');
    await press('button', 'Restore result-half-empty:get_total');
    await sees('It is restored.');
  });

  it('goes from a failed run to its transcript and an overturned verdict, and starts and compares another', async () => {
    const cwd = await project();
    const { page, press, sees } = await open(`${await studioIn(cwd)}#/runs`);
    await page.locator('tbody a').press('Enter');
    await press('link', 'Attempt 1: fail');
    await sees('mcp__server__get_banner');
    await page.getByLabel('Why it is a pass').fill('The banner has changed.');
    await page.keyboard.press('Enter');
    await sees('by review');
    expect(loadRun(runDirectories(cwd)[0]).attempts[0]).toMatchObject({
      outcome: 'fail',
      reviews: [{ outcome: 'pass', reason: 'The banner has changed.' }],
    });
    await press('link', 'The run');
    await sees('2/2 (34–100%)');

    await press('link', 'All runs');
    await press('button', 'Start a run…');
    await page.getByRole('spinbutton', { name: 'Runs' }).fill('500');
    await press('button', 'Show the plan');
    await sees('1,000 attempts');
    await page.getByRole('button', { name: 'Start', exact: true }).press('Enter');
    await sees(/^running$/);
    await page.locator('tbody a').first().press('Enter');
    await page.getByRole('link', { name: 'Attempt 2: pass' }).waitFor();
    await press('button', 'Cancel the run');
    await sees('Unfinished');
    await page.getByLabel('With').selectOption({ index: 1 });
    await sees('against the earlier run');
  });

  it('has no serious fault for axe and shows markup as text, on every page, live and saved, light, dark and narrow', async () => {
    const cwd = await project('--app', 'gemini-cli@0.72.0');
    await cli(['fix', '--accept-all'], { cwd });
    await cli(['studio', '--html', 'saved.html'], { cwd });
    const [directory] = runDirectories(cwd);
    const run = directory.split('/').at(-1);
    const routes = {
      '': 'Fix first',
      tools: 'get_banner',
      'tools/get_banner': 'checks pass',
      calls: 'Why it was made',
      'calls/0': 'The reply',
      'rules/description-missing': 'Good',
      'apps/get_banner': MARKUP,
      'apps/get_total': '"total":12',
      runs: 'scripted',
      [`runs/${run}`]: 'Jobs',
      [`runs/${run}/${loadRun(directory).attempts[0].id}`]: MARKUP,
    };
    const ways = [
      [await studioIn(cwd), { colorScheme: 'light' }],
      [
        pathToFileURL(join(cwd, 'saved.html')).href,
        { colorScheme: 'dark', offline: true, viewport: { width: 380, height: 700 } },
      ],
    ];
    for (const [url, options] of ways) {
      const { page, sees } = await open(url, options);
      await page.evaluate(AXE);
      for (const [route, text] of Object.entries(routes)) {
        await page.goto(`${url}#/${route}`);
        await sees(text);
        const { violations } = await page.evaluate('axe.run()');
        expect(
          violations
            .filter(({ impact }) => ['serious', 'critical'].includes(impact))
            .map(({ id, nodes }) => `${route}: ${id} ${nodes[0].html}`),
        ).toEqual([]);
        expect(
          await page.evaluate(
            '[document.querySelector("#planted, img"), document.documentElement.scrollWidth > innerWidth]',
          ),
          route,
        ).toEqual([null, false]);
        if (route === 'apps/get_total') expect(await page.locator('.app del').first().textContent()).toContain('total');
        if (options.offline)
          expect(
            await page
              .getByRole('button', { name: /Accept|Publish|Save|Start|Overturn|Send|Grade again|Rerun/ })
              .count(),
          ).toBe(0);
      }
    }
  });

  it('says on each empty page which command fills it', async () => {
    const { press, sees } = await open(await studioIn(folder()));
    for (const [name, command] of Object.entries({
      Scorecard: 'test',
      Tools: 'lint',
      Calls: 'test',
      Apps: 'apps',
      Runs: 'eval init',
    })) {
      await press('link', name);
      await expect(sees(`mcp-assay ${command} `)).resolves.toBeUndefined();
    }
  });
});

it('refuses a request without the token, or with a foreign Host or Origin', async () => {
  const studio = await startStudio({ config: join(folder({ 'c.json': {} }), 'c.json') });
  onTestFinished(studio.close);
  const { origin, searchParams } = new URL(studio.url);
  const authorization = `Bearer ${searchParams.get('token')}`;
  const status = (path, headers, body = '[]') =>
    new Promise((resolve) =>
      request(origin + path, { method: 'POST', headers }, (response) => resolve(response.resume().statusCode)).end(
        body,
      ),
    );
  const asked = [
    [status('/api/overview', { authorization, origin }), 200],
    [status('/', {}), 401],
    [status('/api/overview', {}), 401],
    [status('/api/overview', { authorization: authorization.replace(/.$/, 'z') }), 401],
    [status('/api/overview', { authorization, host: 'studio.example.com' }), 403],
    [status('/api/overview', { authorization, origin: 'https://example.com' }), 403],
    [status('/api/overview', { authorization, origin: 'http://127.0.0.1:1' }), 403],
    [status('/api/run', { authorization }, '["../.."]'), 400],
    [status('/api/constructor', { authorization }), 404],
  ];
  expect(await Promise.all(asked.map(([answer]) => answer))).toEqual(asked.map(([, expected]) => expected));
});
