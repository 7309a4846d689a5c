import { expect, it } from 'vitest';
import { cli } from '../../support/cli.js';
import { folder, tool } from '../../support/fixtures.js';

const a = tool('get_a');

it('reads a listing from a .txt file, and never says that a file which is there was not found', async () => {
  const cwd = folder({ 'tools.txt': [a], 'tools.dat': [a] });
  const [text, other] = await Promise.all(['tools.txt', 'tools.dat'].map((name) => cli(['lint', name], { cwd })));
  expect(text).toMatchObject({ code: 0, stdout: expect.stringContaining('Grade') });
  expect(other.stderr).toContain('tools.dat is a file, but not a program');
});
