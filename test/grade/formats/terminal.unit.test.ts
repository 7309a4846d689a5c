import { join } from 'node:path';
import { expect, it } from 'vitest';
import { formatReport, loadReport } from '../../../src/index.js';
import { ROOT } from '../../support/cli.js';

it.each([
  ['short', {}],
  ['verbose', { verbose: true }],
])('prints a stored report in its %s form', async (name, options) => {
  const report = await loadReport(join(ROOT, 'test/stored/report-1-states.json'));
  await expect(formatReport(report, { width: 100, ...options })).toMatchFileSnapshot(`snapshots/${name}.txt`);
});
