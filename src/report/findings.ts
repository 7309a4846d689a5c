import { groupBy, unique } from '../base/lists.js';
import { listOf, plural } from '../base/text.js';
import type { Finding, Place } from '../score/types.js';
import { bold, dim, type Page, type Style } from './layout.js';

const STYLES: Record<Finding['severity'], Style> = { error: 'red', warning: 'yellow', note: 'cyan' };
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
    `${position}.`.padEnd(INDENT.length),
    { text: severity, style: STYLES[severity] },
    '  ',
    bold(key),
    isNew ? '  (new)' : '',
  );
  const unnamed = clients.filter((client) => !message.includes(client));
  page.wrap(INDENT, unnamed.length > 0 ? `${message} Affects ${listOf(unnamed, 5)}.` : message);
  const isNews = !message.includes(evidence.replace(/^"|"$/g, ''));
  if (isNews && (verbose || severity !== 'note')) page.wrap(dim(`${INDENT}Seen: `), evidence, 'dim');
  if (verbose) for (const text of otherPlaces(places)) page.wrap(dim(`${INDENT}Also: `), text, 'dim');
  page.wrap(`${INDENT}Fix:  `, fix);
  // A definition's fault is all there in its evidence. A call's has to be seen again.
  if (reproduce.startsWith('mcp-assay call ') || (key.startsWith('probe-') && !verbose))
    page.line(dim(`${INDENT}$ ${reproduce}`));
}
