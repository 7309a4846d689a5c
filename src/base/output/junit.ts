import { xmlText } from './markup.js';

export interface TestCase {
  group: string;
  name: string;
  result?: { element: 'failure' | 'error' | 'skipped'; message: string; detail?: string };
}

export function junitXml(suite: string, cases: TestCase[]): string {
  const count = (element: string): number => cases.filter(({ result }) => result?.element === element).length;
  const totals = `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
  const lines = cases.map(({ group, name, result }) => {
    const inner = result
      ? `<${result.element} message="${xmlText(result.message)}">${xmlText(result.detail ?? '')}</${result.element}>`
      : '';
    return `    <testcase classname="mcp-assay.${xmlText(group)}" name="${xmlText(name)}">${inner}</testcase>`;
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="mcp-assay" ${totals}>`,
    `  <testsuite name="${xmlText(suite)}" ${totals} skipped="${count('skipped')}">`,
    ...lines,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
