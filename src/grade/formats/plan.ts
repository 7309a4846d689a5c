import { bold, dim, type FormatOptions, Page } from '../../base/output/page.js';
import { plural, printableJson } from '../../base/text.js';
import type { ToolModel } from '../evidence/model.js';
import type { Plan } from '../explore/plan.js';

/** What each input is taken for, and with `verbose` why. */
function writeModel(page: Page, model: ToolModel[], verbose: boolean): void {
  const rows = model.flatMap(({ name, inputs, produces, effect, reason, confidence }) => {
    const known = inputs.filter(({ use }) => use !== 'other');
    const useOf = ({ use, of }: (typeof inputs)[number]): string => (of ? `${use} (${of})` : use);
    const gives = produces.length > 0 ? [`gives ${produces.join(', ')}`] : [];
    if (!verbose)
      return known.length + gives.length > 0
        ? [[name, [...known.map((one) => `${one.path}: ${useOf(one)}`), ...gives].join('; ')]]
        : [];
    const ofInputs = known.map((one) => [
      `  ${one.path}`,
      `${useOf(one)}, ${one.reason} (${one.confidence} confidence)`,
    ]);
    return [[name, [`${effect}, since ${reason} (${confidence} confidence)`, ...gives].join('; ')], ...ofInputs];
  });
  if (rows.length === 0) return;
  page.gap();
  page.line(bold('Inferred'), dim('  correct it under tools: in the config, or with --reads'));
  page.table(rows, 'll', '  ');
}

/** What `test --dry-run` prints. */
export function formatPlan({ tools, model = [], tests = [] }: Plan, options: FormatOptions = {}): string {
  const page = new Page(options);
  const called = tools.filter((tool) => tool.called);
  const left = tools.filter((tool) => !tool.called);
  page.line(
    bold(`Would call ${called.length} of ${plural(tools.length, 'tool')}`),
    tools.length > 0 ? ', and one name that does not exist' : '',
  );
  page.table(
    called.map(({ name, reason, purposes }) => [name, reason, dim(purposes.join(', '))]),
    'lll',
    '  ',
  );
  writeModel(page, model, options.verbose ?? false);
  if (tests.length > 0) {
    page.gap();
    page.line(bold('Would run your tests first'));
    page.table(
      tests.map(({ name, steps, skipped }) => [name, skipped ? dim(`skipped: ${skipped}`) : steps.join(', ')]),
      'll',
      '  ',
    );
  }
  const acting = called.filter(({ calls }) => calls?.length);
  if (acting.length > 0) {
    page.gap();
    page.line(bold('Would send to tools that are not reads'));
    for (const { name, calls } of acting)
      for (const call of calls) page.line(`  ${name} ${printableJson(call.arguments)}`, dim(`  ${call.purpose}`));
    page.wrap(
      '  ',
      "Marked values will differ. Where the run makes a record, its ID or key takes a mark's place.",
      'dim',
    );
  }
  if (left.length > 0) {
    page.gap();
    page.line(bold('Would not call'));
    page.table(
      left.map(({ name, reason, flag }) => [name, reason, dim(flag ? `needs ${flag}` : '')]),
      'lll',
      '  ',
    );
  }
  page.gap();
  page.line(dim('No tool was called.'));
  return page.toString();
}
