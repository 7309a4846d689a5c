import { expect, it } from 'vitest';
import { cli } from '../support/cli.js';
import { folder } from '../support/fixtures.js';
import { evalIn } from '../support/runs.js';

it('passes over a later run that measured nothing', async () => {
  const jobs = [{ prompt: 'My notes?', first: 'list_notes' }];
  const cwd = folder({ 'a.jobs.json': { target: { sample: true }, harness: 'fake', runs: 1, jobs } });
  const { summary } = await evalIn(cwd);
  expect((await evalIn(cwd, ['--harness', 'haiku'])).summary.cells).toMatchObject([{ total: 0 }]);
  expect((await cli(['scorecard', '--json'], { cwd })).json().sources.eval).toBe(summary.startedAt);
});

it('does not say that test was run after lint alone', async () => {
  const cwd = folder();
  await cli(['lint', '--sample'], { cwd });
  expect((await cli(['scorecard'], { cwd })).stdout).toMatch(/^From lint 20/m);
});
