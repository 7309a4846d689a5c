import { groupBy, uniqueBy } from '../../base/lists.js';
import { dim, type Page, type TableCell } from '../../base/output/page.js';
import { listOf } from '../../base/text.js';
import type { Report, ToolReport } from '../score/types.js';

const TOP_GROUPS = 3;

const label = (text: string): TableCell => dim(text.padEnd(14));
const toolNamesText = (tools: ToolReport[], verbose: boolean): string =>
  listOf(
    tools.map(({ name }) => name),
    verbose ? 50 : 3,
  );

/** Tools that one step would settle share a line. Reads can take one value for all, and other tools cannot. */
function stepOf({ name, settle, class: kind }: ToolReport): string {
  const shared = kind === 'read' ? settle?.replaceAll(`--arg ${name}.`, '--arg ') : settle;
  return shared?.replaceAll(` ${name}.`, ' NAME.') ?? '';
}

function writeUnsettled(page: Page, report: Report, state: 'unproved' | 'held', verbose: boolean): void {
  const title = label(state === 'held' ? 'Held' : 'Unproved');
  const tools = uniqueBy(report.tools, ({ name }) => name).filter((tool) => tool.state === state);
  const showsReason = verbose || state === 'unproved';
  const groups = [
    ...groupBy(tools, (tool) => `${showsReason || !tool.settle ? tool.reason : ''} ${stepOf(tool)}`).values(),
  ];
  groups.sort((a, b) => b.length - a.length);
  const shown = verbose ? groups : groups.slice(0, TOP_GROUPS);
  for (const group of shown) {
    const [first] = group;
    const step = group.length > 1 ? stepOf(first) : (first.settle ?? '');
    const reason = showsReason || !first.settle ? `: ${first.reason}` : '';
    page.wrap(title, `${toolNamesText(group, verbose)}${reason}. ${step}`);
    const command = report.inconclusive.find(({ tool }) => tool === first.name)?.reproduce;
    if (command && (verbose || report.problem)) page.line(label(''), dim(`$ ${command}`));
  }
  const hidden = groups.slice(shown.length).flat();
  if (hidden.length > 0) page.wrap(title, `also ${toolNamesText(hidden, false)} (see --verbose)`);
}

/** What was not checked, and how to have it checked. */
export function writeOpenEnds(page: Page, report: Report, verbose: boolean): void {
  const { ignored, unusedIgnores, unchecked, marker, leftBehind } = report;
  page.gap();
  writeUnsettled(page, report, 'unproved', verbose);
  writeUnsettled(page, report, 'held', verbose);
  const partly = report.tools.filter(({ readsWhen }) => readsWhen !== undefined);
  if (verbose)
    for (const { name, readsWhen } of partly)
      page.wrap(label('Reads only'), `${name} was called only where ${readsWhen}`);
  else if (partly.length > 0)
    page.wrap(label('Reads only'), `${toolNamesText(partly, false)} can do more, and only reading was tried`);
  const byMaker = groupBy(leftBehind, ({ tool, deleted }) => (deleted ? `${tool}, deleted but still shown` : tool));
  for (const [maker, left] of byMaker) {
    const keys = left.map(({ key }) => key);
    page.wrap(label('Left behind'), `by ${maker}: ${listOf(keys, verbose ? 200 : 3)}`);
  }
  if (marker && (report.stopped || leftBehind.every(({ kind }) => kind === 'file')))
    page.wrap(label('Written'), `any record that this run left behind holds the text ${marker}`);
  if (verbose) for (const { key, reason } of ignored) page.wrap(label('Ignored'), `${key}: ${reason}`);
  else if (ignored.length > 0) page.wrap(label('Ignored'), listOf(ignored.map(({ key }) => key)));
  if (unusedIgnores.length > 0) page.wrap(label('Unused ignore'), `${listOf(unusedIgnores)} (no finding has that key)`);
  for (const { rule, reason } of unchecked)
    page.wrap(label('Not checked'), `the rule ${rule} could not be run: ${reason}`);
}
