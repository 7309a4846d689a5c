import { groupBy, unique } from '../../base/lists.js';
import { bold, dim, type Page, type Style } from '../../base/output/page.js';
import { listOf, plural } from '../../base/text.js';
import type { Finding, Place, Report } from '../score/types.js';
import { isAdded } from './baseline.js';
import { locationText } from './test-summary.js';

export const SEVERITY_STYLES: Record<Finding['severity'], Style> = { error: 'red', warning: 'yellow', note: 'cyan' };
const INDENT = '   ';

export function countFindings(findings: Finding[]): string {
  const counts = (['error', 'warning', 'note'] as const).map(
    (severity) => [severity, findings.filter((finding) => finding.severity === severity).length] as const,
  );
  return listOf(counts.filter(([, count]) => count > 0).map(([severity, count]) => plural(count, severity)));
}

/** The places after the first. Tools of which the same is said share a line. */
function otherPlaces(places: Place[]): string[] {
  const predicate = ({ tool, message }: Place): string => message.slice(tool?.length ?? 0);
  return [...groupBy(places, predicate).values()].flatMap(([first, ...rest], index) => {
    const others = listOf(unique(rest.flatMap(({ tool }) => (tool === null || tool === first.tool ? [] : tool))), 50);
    if (index === 0) return others ? `the same in ${others}` : [];
    return others ? `${first.message} Likewise ${others}.` : first.message;
  });
}

export function writeFinding(page: Page, finding: Finding, position: number, verbose: boolean, isNew = false): void {
  const { severity, key, message, evidence, fix, clients, reproduce, places } = finding;
  page.line(
    `${position}. `,
    { text: severity, style: SEVERITY_STYLES[severity] },
    '  ',
    bold(key),
    isNew ? '  (new)' : '',
    dim(finding.source ? `  ${locationText(finding.source)}` : ''),
  );
  const unnamed = clients.filter((client) => !message.includes(client));
  page.wrap(
    INDENT,
    unnamed.length > 0
      ? `${message} ${unnamed.length < clients.length ? 'Also affects' : 'Affects'} ${listOf(unnamed, 5)}.`
      : message,
  );
  const isNews = !message.includes(evidence.replace(/^"|"$/g, ''));
  if (isNews && (verbose || severity !== 'note')) page.wrap(dim(`${INDENT}Seen: `), evidence, 'dim');
  if (finding.because.length > 0) page.wrap(dim(`${INDENT}Why:  `), `likely ${listOf(finding.because)}`, 'dim');
  if (verbose) for (const text of otherPlaces(places)) page.wrap(dim(`${INDENT}Also: `), text, 'dim');
  page.wrap(`${INDENT}Fix:  `, fix);
  if (finding.recipe) {
    const { framework, cause, code } = finding.recipe;
    page.wrap(`${INDENT}      `, `${cause ? `${cause} ` : ''}With ${framework}, for example:`);
    for (const line of code.split('\n')) page.line({ text: `${INDENT}        ${line}`, style: 'cyan' });
  }
  // A definition's fault is all there in its evidence. A call's has to be seen again.
  if (reproduce.startsWith('mcp-assay call ') || (finding.measuredBy === 'probes' && !verbose))
    page.line(dim(`${INDENT}$ ${reproduce}`));
}

/** The worst few, with what is new since a baseline first. */
export function writeFindings(
  page: Page,
  ranked: Finding[],
  baseline: Report['baseline'],
  verbose: boolean,
  most: number,
): void {
  const isNew = ({ key, severity }: Finding): boolean => severity !== 'note' && isAdded(baseline, key);
  const findings = [...ranked.filter(isNew), ...ranked.filter((finding) => !isNew(finding))];
  page.line(bold('Fix first'), dim(`  ${countFindings(findings)}`));
  // A cause that an app's finding names already would take a second place on the screen.
  const named = (severity: Finding['severity']): string[] =>
    findings.filter((finding) => finding.severity === severity).flatMap(({ because }) => because);
  const isNamed = ({ places, severity }: Finding): boolean => places.every(({ key }) => named(severity).includes(key));
  const shown = verbose ? findings : findings.filter((finding) => !isNamed(finding)).slice(0, most);
  for (const [index, finding] of shown.entries()) {
    if (verbose) page.gap();
    writeFinding(page, finding, index + 1, verbose, isNew(finding));
  }
  const rest = findings.filter((finding) => !shown.includes(finding));
  if (rest.length === 0) return;
  const serious = rest.filter(({ severity }) => severity !== 'note').map(({ key }) => key);
  page.wrap(
    '',
    `--verbose shows ${rest.length} more${serious.length > 0 ? `, such as ${listOf(serious, 4)}` : ', all notes'}.`,
    'dim',
  );
}
