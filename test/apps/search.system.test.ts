import { expect, it } from 'vitest';
import { APPS } from '../../src/agents/apps/index.js';
import { cli } from '../support/cli.js';
import { folder, server, tool } from '../support/fixtures.js';
import { saying, scriptedModel } from '../support/model.js';
import { evalIn } from '../support/runs.js';

const env = { MCP_ASSAY_CACHE: process.env.MCP_ASSAY_CACHE };
const NAMES = ['claude-code', 'codex', 'pi'];
const versioned = (name) => `${name}@${APPS[name].testedVersion}`;

const shop = (name) =>
  server([
    tool(name, { description: 'Returns those that have missed their date.' }),
    tool('list_invoices', { description: 'Lists every bill that was sent.' }),
    tool('get_parcel', { description: 'Returns one parcel, and says whether it is overdue.' }),
    tool('list_customers', { description: 'Lists the customers.' }),
  ]);
const projectOf = (name) =>
  folder({
    'mcp-assay.config.json': { target: shop(name).line },
    'a.jobs.json': {
      jobs: [{ name: 'overdue', prompt: 'Which of my invoices are overdue?', first: name, answer: 'A-1' }],
    },
  });

async function searched(cwd, ...flags) {
  const { apps } = (
    await cli(['apps', '--json', ...NAMES.flatMap((name) => ['--app', versioned(name)]), ...flags], { cwd, env })
  ).json();
  return apps.map(({ search }) => search.jobs[0]);
}

it("lowers a tool's rank in each app's search when it loses its job's words, and an override raises it again", async () => {
  const first = Array(NAMES.length).fill({
    byKeywords: { query: 'invoices overdue', rank: 1, isShown: true, above: [] },
    lacks: [],
  });
  expect(await searched(projectOf('get-overdue-invoices'))).toMatchObject(first);

  const cwd = projectOf('get_ar_rows');
  for (const { byKeywords, lacks } of await searched(cwd)) {
    expect([byKeywords.rank, byKeywords.isShown, lacks]).toEqual([null, false, ['invoices', 'overdue']]);
    expect(byKeywords.above).toContainEqual({ name: 'get_parcel', own: false });
  }

  const model = await scriptedModel({ overdue: saying('I have no tool for that.') });
  const flags = [
    '--harness',
    versioned('claude-code'),
    '--base-url',
    model.baseUrl,
    '--api-key-env',
    'KEY',
    '--sandbox',
    'local',
  ];
  await evalIn(cwd, [...flags, '--runs', '1'], { KEY: model.key });
  expect((await cli(['scorecard'], { cwd })).stdout.replace(/\s+/g, ' ')).toMatch(
    /missed the server \(it needed get_ar_rows\) likely because A search for "invoices overdue" in Claude Code does not find get_ar_rows.*lacks "invoices" and "overdue"/,
  );

  const { code, stderr } = await cli(['fix', '--tool', 'get_ar_rows', '--rename', 'get-overdue-invoices'], { cwd });
  expect([code, stderr]).toEqual([0, 'Staged the edits to get_ar_rows.\n']);
  expect(await searched(cwd, '--draft')).toMatchObject(first);
}, 600_000);

it('finds that Codex does not see the words of a name with underscores', async () => {
  const searches = await searched(projectOf('get_overdue_invoices'));
  expect(searches.map(({ byKeywords, lacks, unread }) => [byKeywords.rank, lacks, unread])).toEqual([
    [1, [], []],
    [null, [], ['invoices', 'overdue']],
    [1, [], []],
  ]);
}, 300_000);
