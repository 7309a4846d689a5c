import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { APPS } from '../../../src/agents/apps/index.js';
import { sandboxOf } from '../../../src/agents/sandbox/index.js';
import { plainDoor } from '../../../src/agents/sandbox/sandbox.js';
import { Workspace } from '../../../src/agents/sandbox/workspace.js';
import { cli } from '../../support/cli.js';
import { file, folder } from '../../support/fixtures.js';
import { listen } from '../../support/http.js';
import { lacks } from '../../support/programs.js';
import { processesWith, standInEngine } from '../../support/sandbox.js';

afterEach(() => vi.unstubAllEnvs());

function startIn(name, script, job = {}) {
  const engine = standInEngine();
  vi.stubEnv('PATH', `${engine.root}:${process.env.PATH}`);
  const workspace = new Workspace();
  const sandbox = sandboxOf(name);
  const words = [
    sandbox.hasOwnSystem ? 'node' : process.execPath,
    '--input-type=module',
    '-e',
    `import * as fs from 'node:fs'; ${script}`,
  ];
  const running = sandbox.start({
    words,
    workspace,
    mounts: [],
    doors: [],
    ...job,
    env: { ...workspace.env, ...job.env },
  });
  onTestFinished(async () => {
    await running.stop();
    workspace.remove();
  });
  return { ...running, workspace, engine };
}

for (const name of ['bubblewrap', 'container', 'local']) {
  describe.skipIf(name !== 'local' && lacks('bwrap'))(name, () => {
    it("runs a program in a fresh home and folder, with its own variables and none of the user's", async () => {
      vi.stubEnv('USER_TOKEN', 'mine');
      const script = `fs.writeFileSync('made.txt', 'x'); const { HOME, GIVEN, USER_TOKEN } = process.env;
        console.log(JSON.stringify([fs.readdirSync(HOME), GIVEN, USER_TOKEN])); console.error('oops'); process.exitCode = 4;`;
      const { ended, workspace } = startIn(name, script, { env: { GIVEN: 'yes' } });
      expect(await ended).toEqual({
        ok: false,
        detail: 'exited with code 4',
        stdout: '[[],"yes",null]\n',
        lastLines: ['oops'],
      });
      expect(readFileSync(join(workspace.work, 'made.txt'), 'utf8')).toBe('x');
    });

    it('carries megabytes both ways on stdio', async () => {
      const { stdin, stdout } = startIn(name, 'process.stdin.pipe(process.stdout)', { piped: true });
      stdin.end('x'.repeat(3e6));
      expect(Buffer.concat(await stdout.toArray())).toHaveLength(3e6);
    });

    it('reaches its doors and its mounts, and past them only if it isolates nothing', async () => {
      const [open, shut] = await Promise.all([listen(() => new Response('open')), listen(() => new Response('shut'))]);
      const [mounted, hidden, outside] = [
        file('tool.txt', 'mounted'),
        file('diary.txt', 'hidden'),
        join(folder(), 'escaped.txt'),
      ];
      const script = `const tried = async (action) => { try { return await action(); } catch { return 'no'; } };
        const text = async (url) => (await fetch(url)).text();
        console.log(await tried(() => text('${open}')), await tried(() => text('${shut}')), await tried(() => fs.readFileSync('${mounted}', 'utf8')),
          await tried(() => fs.readFileSync('${hidden}', 'utf8')), await tried(() => fs.writeFileSync('${mounted}', 'x') ?? 'wrote'));
        await tried(() => fs.writeFileSync('${outside}', 'x'));`;
      const { stdout } = await startIn(name, script, {
        mounts: [mounted],
        doors: [plainDoor(Number(new URL(open).port))],
      }).ended;
      expect([stdout, existsSync(outside)]).toEqual(
        name === 'local' ? ['open shut mounted hidden wrote\n', true] : ['open no mounted no no\n', false],
      );
    });

    it.skipIf(process.platform !== 'linux')('ends all that the program started', async () => {
      const marker = `3600.${Math.random().toString().slice(2)}`;
      const script = `(await import('node:child_process')).spawn('sleep', [process.env.MARKER], { detached: true, stdio: 'ignore' }); setInterval(() => {}, 1000);`;
      const { stop } = startIn(name, script, { env: { MARKER: marker } });
      await vi.waitFor(() => expect(processesWith(marker)).toHaveLength(1), 20_000);
      await stop();
      await vi.waitFor(() => expect(processesWith(marker)).toEqual([]), 5000);
    });
  });
}

it.skipIf(lacks('bwrap'))(
  'asks an engine for a locked-down container, with no variable on its command line',
  async () => {
    const { stop, engine, stdout } = startIn('container', "console.log('up'); setInterval(() => {}, 1000)", {
      env: { GIVEN: 'a-private-value' },
      piped: true,
    });
    await new Promise((resolve) => stdout.once('data', resolve));
    await stop();
    const [run, remove] = engine.commands();
    expect(run.join(' ')).toMatch(
      /^run --rm --interactive .*--network none --read-only --cap-drop ALL --security-opt no-new-privileges --user \d+:\d+ /,
    );
    expect(run.join(' ')).not.toContain('a-private-value');
    expect(remove).toEqual(['rm', '--force', run[run.indexOf('--name') + 1]]);
  },
);

it('builds an image with every app at its tested version, and doctor then finds it', async () => {
  const engine = standInEngine('podman');
  const env = { PATH: `${engine.root}:${process.env.PATH}`, OPENAI_API_KEY: 'a-key-that-stays-private' };
  expect(await cli(['image', 'build', '--engine', 'podman', '--tag', 'mine'], { env })).toMatchObject({
    code: 0,
    stdout: 'Built mine.\n',
  });
  const [[build, , tag, , dockerfile]] = engine.commands();
  expect([build, tag]).toEqual(['build', 'mine']);
  expect(
    dockerfile
      .replaceAll('\\\n', '')
      .trim()
      .split('\n')
      .map((line) => line.split(' ')[0]),
  ).toEqual(['FROM', 'RUN', 'RUN', 'USER']);
  for (const app of Object.values(APPS)) expect(dockerfile).toContain(`${app.package}@${app.testedVersion}`);

  const { stdout, json } = await cli(['doctor', '--json'], {
    env: { ...env, PATH: `${standInEngine().root}:${env.PATH}` },
  });
  const checks = Object.fromEntries(json().checks.map(({ name, ok, cure }) => [name, ok || cure]));
  expect(checks).toMatchObject({
    container: true,
    OPENAI_API_KEY: true,
    GEMINI_API_KEY: expect.stringContaining('.env.local'),
  });
  expect(stdout).not.toContain('stays-private');
});
