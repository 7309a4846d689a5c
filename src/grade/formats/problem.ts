import type { Problem } from '../../base/errors.js';
import { dim, type Page } from '../../base/output/page.js';
import { excerpt } from '../../base/text.js';
import type { Report } from '../score/types.js';

export const serverTitle = ({ server }: Pick<Report, 'server'>): string =>
  excerpt([server.name ?? 'Unnamed server', server.version].filter(Boolean).join(' '), 80);

export function writeProblem(page: Page, { message, cure, stderr }: Problem): void {
  page.line({ text: 'error: ', style: 'red' }, message);
  if (stderr.length > 0) page.line(dim('Its last lines on stderr:'));
  for (const line of stderr) page.line(dim('  | '), line);
  page.line(cure);
}

export function writeOverrides(page: Page, { overrides }: Report): void {
  if (overrides) page.wrap(dim('Served    '), `with the ${overrides.version} overrides`);
  for (const { message } of overrides?.stale ?? []) page.wrap({ text: 'Changed   ', style: 'yellow' }, message);
}
