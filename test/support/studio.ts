import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findOnPath } from '../../src/agents/sandbox/process.js';
import { CLI, cli, start } from './cli.js';
import { folder, object, server, string, tool } from './fixtures.js';

export const MARKUP = '</script><img src=x onerror="document.title=1"><b id="planted">bold</b>';

export async function studioIn(cwd, env) {
  const { child, done } = start(process.execPath, [CLI, 'studio'], { cwd, env });
  onTestFinished(() => child.kill() && done.then(() => {}));
  return new Promise((resolve) => child.stdout.once('data', (line) => resolve(/http\S+/.exec(line)[0])));
}

/** A project with a graded server and one run, in which one of two jobs failed. */
export async function project(...testFlags) {
  const target = server([
    tool('list_items', { inputSchema: object({ 'filter[name]': string() }) }),
    tool('get_banner', { description: `Returns the banner. ${MARKUP}`, run: () => text(process.env.BANNER) }),
    tool('get_total', { description: undefined, run: () => ({ content: [], structuredContent: { total: 12 } }) }),
  ]);
  const jobs = [
    { name: 'banner', prompt: 'Which banner?', first: 'get_banner', answer: 'sale' },
    { name: 'total', prompt: 'How many?', first: 'get_total', answer: 12 },
  ];
  const config = {
    target: { command: target.command, args: target.args, env: { BANNER: MARKUP } },
    harness: 'fake',
    runs: 1,
  };
  const cwd = folder({ 'mcp-assay.config.json': config, 'a.jobs.json': { jobs } });
  await cli(['test', ...testFlags], { cwd, env: { MCP_ASSAY_CACHE: process.env.MCP_ASSAY_CACHE } });
  await cli(['eval'], { cwd });
  return cwd;
}

/** Starts Chromium for a suite. The function that it returns opens a page, on which no script may fail. */
export function useChromium() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findOnPath('chromium')[0] });
  }, 100_000);
  afterAll(() => browser?.close(), 100_000);

  return async (url, options) => {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(60_000);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return {
      page,
      press: (role, name) => page.getByRole(role, { name }).first().press('Enter'),
      sees: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    };
  };
}
