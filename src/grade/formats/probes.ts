import { groupBy, unique } from '../../base/lists.js';
import { bold, dim, type Page, type Style } from '../../base/output/page.js';
import { excerpt, listOf } from '../../base/text.js';
import type { ProbeResult, Report } from '../score/types.js';

const STYLES: Record<ProbeResult['verdict'], Style> = { fail: 'red', unknown: 'yellow', pass: 'green' };
const PROOF_CALLS = 6;

export function probeSummary(probes: ProbeResult[]): string {
  if (probes.length === 0) return 'none applies to these tools';
  const count = (verdict: ProbeResult['verdict']): number =>
    probes.filter((probe) => probe.verdict === verdict && !probe.observed).length;
  return `${count('pass')} passed, ${count('fail')} failed, ${count('unknown')} unknown`;
}

/** What would settle the unknowns, or with `verbose` every probe and the calls behind each failure. */
export function writeProbes(page: Page, { probes }: Report, verbose: boolean): void {
  if (!verbose) {
    const unknowns = [
      ...groupBy(
        (probes ?? []).filter(({ verdict }) => verdict === 'unknown'),
        ({ settle }) => settle,
      ),
    ];
    for (const [settle, group] of unknowns.slice(0, 2))
      page.wrap(
        dim('Unknown       '),
        `${listOf(
          unique(group.map(({ probe, tool, input }) => `${probe} on ${tool}${input === undefined ? '' : `.${input}`}`)),
          2,
        )}. ${settle}`,
      );
    if (unknowns.length > 2) page.line(dim('Unknown       '), 'and more (see --verbose)');
    return;
  }
  if (!probes?.length) return;
  page.gap();
  page.line(bold('Probes'));
  const order = Object.keys(STYLES);
  for (const { probe, verdict, confidence, message, settle, calls, observed } of probes.toSorted(
    (a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict),
  )) {
    page.wrap(
      observed ? dim('seen     ') : { text: verdict.padEnd(9), style: STYLES[verdict] },
      `${probe}${verdict === 'unknown' ? '' : ` (${confidence})`}: ${message} ${settle ?? ''}`,
    );
    for (const call of verdict === 'fail' ? calls.slice(-PROOF_CALLS) : []) {
      page.line(
        dim(`         ${call.tool} ${excerpt(JSON.stringify(call.arguments), 70)} → ${excerpt(call.reply, 50)}`),
      );
    }
  }
  page.gap();
}
