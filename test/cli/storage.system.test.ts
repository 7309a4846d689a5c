import {
  appendFileSync,
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { parseJson } from '../../src/base/json.js';
import { noteSpending, spentIn } from '../../src/eval/store/runs.js';
import { readIgnores } from '../../src/index.js';
import { readTrend } from '../../src/project/read-results.js';
import { CLI, cli, paste, start } from '../support/cli.js';
import { file, folder } from '../support/fixtures.js';
import { lacks } from '../support/programs.js';
import { evalIn } from '../support/runs.js';

const JOBS = {
  target: { sample: true },
  harness: 'fake',
  runs: 3,
  jobs: [{ prompt: 'My notes?', first: 'list_notes' }],
};

/** A file, the command that first writes it, and one that would change it. */
const WRITERS = [
  ['mcp-assay.ignore.json', 'ignore tools-alike --reason first', 'ignore tool-count-high --reason second'],
  ['mcp-assay.overrides.json', 'fix --sample --tool get_note --hide', 'publish --yes'],
  ['mcp-assay.lock.json', 'pin --sample', 'pin --sample --bug hidden-instruction'],
  ['report.json', 'lint --sample --report report.json', 'lint --sample --bug hidden-instruction --report report.json'],
];

const RUN = `'${process.execPath}' '${CLI}'`;

/** Runs a command that is killed half-way through a write to a path with `name` in it, after `spared` whole ones. */
async function killedWriting(name, words, cwd, spared = 0) {
  const saboteur = file(
    'kill.cjs',
    `const fs = require('node:fs');
     const write = fs.writeFileSync;
     let spared = ${spared};
     fs.writeFileSync = (path, text, options) => {
       if (!String(path).includes(${JSON.stringify(name)}) || spared-- > 0) return write(path, text, options);
       write(path, text.slice(0, 20));
       process.kill(process.pid, 'SIGKILL');
     };`,
  );
  const { code } = await start(process.execPath, ['--require', saboteur, CLI, ...words.split(' ')], { cwd }).done;
  expect(code).toBe(null);
}

/** In the script, `fill` takes all the space that is left, until it is removed. */
function onSmallDisk(script) {
  const cwd = folder();
  const smallDisk = ['--dev-bind', '/', '/', '--size', String(2 ** 19), '--tmpfs', cwd, '--chdir', cwd];
  return start('bwrap', [...smallDisk, 'sh', '-c', `fill() { cat /dev/zero >fill 2>/dev/null; }; ${script}`], { cwd })
    .done;
}

describe.each(WRITERS)('%s', (name, first, second) => {
  it('stays whole when the writer is killed half-way, and can be written again', async () => {
    const cwd = folder();
    const content = () => readFileSync(join(cwd, name), 'utf8');
    await cli(first.split(' '), { cwd });
    const before = content();
    await killedWriting(name, second, cwd);
    expect(content()).toBe(before);
    expect((await cli(second.split(' '), { cwd })).code).toBe(0);
    expect(content()).not.toBe(before);
  });

  it.skipIf(lacks('bwrap'))('stays whole on a full disk', async () => {
    const { stdout, stderr } = await onSmallDisk(
      `${RUN} ${first} >/dev/null 2>&1; cksum ${name}; fill; ${RUN} ${second} >/dev/null; echo $?; cksum ${name}`,
    );
    const [before, code, after] = stdout.split('\n');
    expect([before.endsWith(name), code, after]).toEqual([true, '2', before]);
    expect(stderr).toContain('the disk is full');
  });
});

describe('the latest result', () => {
  const [first, second] = ['lint --sample', 'lint --sample --bug hidden-instruction'];

  it('stays whole when the writer is killed half-way', async () => {
    const cwd = folder();
    await cli(first.split(' '), { cwd });
    await killedWriting('lint.json', second, cwd);
    expect((await cli(['scorecard', '--json'], { cwd })).json().grade).toBe('A');
  });

  it.skipIf(lacks('bwrap'))('stays whole on a full disk, with a warning that it is the earlier one', async () => {
    const { stdout, stderr } = await onSmallDisk(
      `${RUN} ${first} >/dev/null; fill; ${RUN} ${second} >/dev/null; ${RUN} scorecard --json`,
    );
    expect(JSON.parse(stdout).grade).toBe('A');
    expect(stderr).toMatch(/disk is full.*earlier result/);
  });
});

describe('a run', () => {
  it('keeps its finished attempts when the writer is killed half-way, and resumes', async () => {
    const cwd = folder({ 'a.jobs.json': JOBS });
    await killedWriting('attempts', 'eval --out run --concurrency 1', cwd, 3);
    const records = readdirSync(join(cwd, 'run/attempts')).filter((name) => name.endsWith('.json'));
    const kept = records.map((name) => JSON.parse(readFileSync(join(cwd, 'run/attempts', name), 'utf8')));
    const { attempts } = await evalIn(cwd, ['--out', 'run', '--resume']);
    expect([kept.length, attempts.length]).toEqual([1, 3]);
    expect(attempts).toContainEqual(expect.objectContaining({ startedAt: kept[0].startedAt }));
  });

  it.skipIf(lacks('bwrap'))('stops when the disk fills, and resumes once there is room', async () => {
    const jobs = file('a.jobs.json', { ...JOBS, runs: 12 });
    const { stdout, stderr } = await onSmallDisk(
      `cp ${jobs} .; fill; truncate -s -60K fill; ${RUN} eval --out run >/dev/null; rm fill; ${RUN} eval --out run --resume --json`,
    );
    expect(stderr).toContain('the disk is full');
    expect(JSON.parse(stdout).cells).toMatchObject([{ passed: 12, total: 12 }]);
  });
});

describe('a recording', () => {
  const ping = (id) =>
    `echo '{"jsonrpc":"2.0","id":${id},"method":"ping"}' | ${RUN} serve --sample --record calls.jsonl`;
  const idsIn = (text) => text.split('\n').flatMap((line) => parseJson(line)?.message.id ?? []);

  it('is added to after a line that a kill cut short', async () => {
    const script = `${ping(1)} >/dev/null; printf '{"format":1,"at' >>calls.jsonl; ${ping(2)} >/dev/null; cat calls.jsonl`;
    expect(idsIn((await paste(script)).stdout)).toEqual([1, 1, 2, 2]);
  });

  it.skipIf(lacks('bwrap'))('keeps its lines on a full disk, and the client is still answered', async () => {
    // Longer than the room that is left in the file's last block.
    const long = `"${'2'.repeat(70_000)}"`;
    const { stdout, stderr } = await onSmallDisk(`${ping(1)} >/dev/null; fill; ${ping(long)}; cat calls.jsonl`);
    const [reply, ...recorded] = stdout.split('\n');
    expect(JSON.parse(reply)).toMatchObject({ id: JSON.parse(long), result: {} });
    expect(idsIn(recorded.join('\n'))).toEqual([1, 1]);
    expect(stderr).toContain('the disk is full');
  });
});

describe('a line that was cut short does not spoil the next', () => {
  it('in the spending', () => {
    const run = folder();
    noteSpending(run, 1.5e-7);
    truncateSync(join(run, 'spent.txt'), 3);
    noteSpending(run, 0.25);
    expect(spentIn(run)).toBe(0.25);
  });

  it('in the trend', async () => {
    const cwd = folder();
    await cli(['lint', '--sample'], { cwd });
    appendFileSync(join(cwd, '.mcp-assay/trend.jsonl'), '{"format":1,"at');
    await cli(['lint', '--sample'], { cwd });
    expect(readTrend(cwd)).toHaveLength(2);
  });
});

describe('what is at the path already', () => {
  it('keeps its permissions and the link to it', async () => {
    const cwd = folder({ 'real.json': '{}' });
    chmodSync(join(cwd, 'real.json'), 0o600);
    symlinkSync('real.json', join(cwd, 'link.json'));
    await cli(['lint', '--sample', '--report', 'link.json'], { cwd });
    expect(JSON.parse(readFileSync(join(cwd, 'real.json'), 'utf8')).grade).toBe('A');
    expect([lstatSync(join(cwd, 'link.json')).isSymbolicLink(), statSync(join(cwd, 'real.json')).mode & 0o777]).toEqual(
      [true, 0o600],
    );
  });

  it.each(['3>&1 >/dev/null | cat', '3>out >/dev/null; cat out'])('may be an open stream: %s', async (redirection) => {
    expect((await paste(`mcp-assay lint --sample --report /dev/fd/3 ${redirection}`)).json().grade).toBe('A');
  });

  it("keeps the user's other keys in the ignore file", async () => {
    const cwd = folder({ 'mcp-assay.ignore.json': { owner: 'platform', format: 1, ignored: {} } });
    await cli(['ignore', 'tools-alike', '--reason', 'Meant.'], { cwd });
    expect(JSON.parse(readFileSync(join(cwd, 'mcp-assay.ignore.json'), 'utf8')).owner).toBe('platform');
  });
});

it('refuses a file past the limit without reading it', async () => {
  const path = file('tools.json', '');
  truncateSync(path, 2 ** 28 + 1);
  expect(await cli(['lint', path], { env: { NODE_OPTIONS: '--max-old-space-size=64' } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('larger than 256 MiB'),
  });
});

describe('commands that run at once in one folder', () => {
  it('keep each ignore', async () => {
    const cwd = folder();
    const keys = ['a', 'b', 'c', 'd'].map((tool) => `tools-alike:${tool}`);
    await Promise.all(keys.map((key) => cli(['ignore', key, '--reason', 'Meant.'], { cwd })));
    expect((await readIgnores(join(cwd, 'mcp-assay.ignore.json'))).map(({ key }) => key).sort()).toEqual(keys);
  });

  it('do not let a slow starter overwrite the run that took its folder meanwhile', async () => {
    const target = {
      command: 'sh',
      args: ['-c', `touch waiting; until [ -e go ]; do sleep 0.1; done; exec ${RUN} sample`],
    };
    const cwd = folder({ 'quick.jobs.json': JOBS, 'slow.jobs.json': { ...JOBS, target } });
    const slow = evalIn(cwd, ['slow.jobs.json', '--out', 'run']);
    await vi.waitUntil(() => existsSync(join(cwd, 'waiting')), 30_000);
    await evalIn(cwd, ['quick.jobs.json', '--out', 'run']);
    const manifest = readFileSync(join(cwd, 'run/run.json'), 'utf8');
    writeFileSync(join(cwd, 'go'), '');
    expect(await slow).toMatchObject({ code: 2, stderr: expect.stringContaining('holds a run already') });
    expect(readFileSync(join(cwd, 'run/run.json'), 'utf8')).toBe(manifest);
  });

  it('keep each run', async () => {
    const cwd = folder({ 'a.jobs.json': JOBS });
    const runs = await Promise.all([evalIn(cwd), evalIn(cwd)]);
    expect(runs.map(({ attempts }) => attempts.length)).toEqual([3, 3]);
    expect(readdirSync(join(cwd, '.mcp-assay/runs'))).toHaveLength(2);
  });
});
