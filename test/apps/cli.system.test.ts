import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli } from '../support/cli.js';
import { folder, server, tool } from '../support/fixtures.js';

const { MCP_ASSAY_CACHE } = process.env;
const PI = ['--app', 'pi@1.10.0'];
const SYSTEM_PATH = `${dirname(process.execPath)}:/bin`;

/** A folder for PATH that holds a stand-in for a broken install of an app. */
function brokenApp(command, script) {
  const root = folder({ [command]: `#!/bin/sh\n[ "$1" = --version ] && { echo 9.9.9; exit; }\n${script}\n` });
  chmodSync(join(root, command), 0o755);
  return root;
}

describe('apps', { timeout: 200_000 }, () => {
  it('reports a failing app alone, with its stderr, and measures the others', async () => {
    const PATH = `${brokenApp('codex', 'printf "no \\033[31msuch flag\\n" >&2; exit 7')}:${SYSTEM_PATH}`;
    const { code, stdout } = await cli(['apps', '--sample', '--app', 'codex', ...PI], {
      env: { PATH, MCP_ASSAY_CACHE },
    });
    expect(code).toBe(3);
    expect(stdout).toMatch(/Version +9\.9\.9 +1\.10\.0/);
    expect(stdout).toMatch(/Tools arrived +failed +7 of 7/);
    expect(stdout).toContain(
      'error: Codex exited with code 7 before it was measured.\nIts last lines on stderr:\n  | no such flag',
    );
  });

  it("gives an app neither the user's home nor their keys, and leaves no folder behind", async () => {
    const [cwd, TMPDIR, out] = [folder(), folder(), folder()];
    const PATH = `${brokenApp('claude', `env > ${out}/env; exit 1`)}:${SYSTEM_PATH}`;
    await cli(['apps', '--sample', '--app', 'claude'], {
      cwd,
      env: { PATH, TMPDIR, ANTHROPIC_API_KEY: 'real-key-of-the-user' },
    });
    const seen = readFileSync(join(out, 'env'), 'utf8');
    expect(seen).toMatch(/^HOME=.*mcp-assay-/m);
    expect(seen).not.toMatch(new RegExp(`real-key-of-the-user|${cwd}`));
    expect([...readdirSync(cwd), ...readdirSync(TMPDIR)]).toEqual(['.mcp-assay']);
  });

  it('saves what it saw, masks secrets in it, and shows it again with no app', async () => {
    const target = server([tool('get_config', { run: () => text(`The key is ${process.env.API_KEY}\u001b[2J`) })]);
    const cwd = folder();
    const first = await cli(
      [
        'apps',
        target.line,
        ...PI,
        '--env',
        'API_KEY=k3y-0123456789abcdef',
        '--save',
        'run.json',
        '--markdown',
        'run.md',
        '--json',
      ],
      { cwd, env: { MCP_ASSAY_CACHE } },
    );
    expect(first.json().apps).toMatchObject([{ app: 'pi', results: [{ tool: 'get_config', fate: 'whole' }] }]);
    expect(readFileSync(join(cwd, 'run.json'), 'utf8')).not.toContain('k3y-0123');
    expect(readFileSync(join(cwd, 'run.md'), 'utf8')).toContain('| Tools arrived | 1 of 1 |');
    expect((await cli(['apps', 'run.json', '--json'], { cwd })).json().apps).toEqual(first.json().apps);
    const { stdout } = await cli(['apps', 'run.json', '--show', 'get_config'], { cwd });
    expect(stdout).toContain('The key is [redacted]');
    expect(stdout).not.toContain('\u001b');
    expect((await cli(['test', 'run.json'], { cwd })).stdout).toMatch(/Grade .*Tools shown +by script/s);
  });

  it.each([
    [['--app', 'codx'], 2, 'Did you mean codex?'],
    [['--app', 'pi@file:../x'], 2, 'does not end in a version'],
    [[...PI, '--model', 'codex=x'], 2, 'Add --app codex'],
    [[...PI, '--show', 'list_note'], 2, 'Did you mean list_notes?'],
  ])('refuses %j', async (flags, code, text) => {
    expect(await cli(['apps', '--sample', ...flags], { env: { MCP_ASSAY_CACHE } })).toMatchObject({
      code,
      stderr: expect.stringContaining(text),
    });
  });

  it('says how to get the apps when it finds none', async () => {
    expect(await cli(['apps', '--sample'], { env: { PATH: folder() } })).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('Add --install'),
    });
  });
});
