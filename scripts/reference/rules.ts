import { formatNumber } from '../../src/base/text.js';
import { DIRECTORIES, isForAPerson } from '../../src/grade/rules/core/directories.js';
import { LIMITS, LIMITS_READ } from '../../src/grade/rules/core/limits.js';
import type { Rule } from '../../src/grade/rules/core/rule.js';
import { RULE_GROUPS } from '../../src/grade/rules/index.js';
import { SERVER_CHECKS, TOOL_CHECKS } from '../../src/grade/score/weights.js';
import { examplesOf } from './examples.js';
import { code, page, table } from './markdown.js';

const HEADINGS: Record<keyof typeof RULE_GROUPS, [title: string, intro: string]> = {
  definitions: ['Definitions', 'These read the listing, so `lint` runs them on a saved file too.'],
  style: ['Style', 'These are notes. They lower [quality](#quality-checks) and nothing else.'],
  protocol: ['Protocol', 'These need a live server, and call no tool.'],
  server: [
    'The whole server',
    'These report [checks](protocol.md) that `test` makes of resources, prompts, HTTP, login and behaviour over time.',
  ],
  effects: [
    'Effects',
    'These report the failures of [probes](probes.md). One of high confidence is an error, and any other a warning.',
  ],
  apps: [
    'Apps',
    'These read what [real agent apps](apps.md) gave their model. An error caps the grade, and they change no part of its score.',
  ],
  calls: ['Calls', 'These read the calls that `test` makes.'],
};

function entry({ id, severity, summary, fix, clients }: Rule): string {
  const affects = clients ? ` Affects ${[...new Set(clients)].join(', ')}.` : '';
  return `### ${id}\n\n*${severity}*. ${summary}${affects}\n\nFix: ${fix.replaceAll('$', '\\$')}\n\n${examplesOf(id)}`;
}

function limitValue(value: unknown): string {
  if (typeof value === 'number') return formatNumber(value);
  return value instanceof RegExp ? code(value.source) : [value].flat().map(String).map(code).join(', ');
}

export function rulesReference(): string {
  const checks = [...TOOL_CHECKS, ...SERVER_CHECKS].map(({ title, weight, rules }) => [
    title,
    String(weight),
    rules.map((id) => `[${id}](#${id})`).join(', '),
  ]);
  const limits = Object.values(LIMITS).map(({ value, about, clients, basis, source }) => [
    clients.join(', '),
    limitValue(value),
    about,
    `[${basis}](${source})`,
  ]);
  const demands = Object.entries(DIRECTORIES).flatMap(([profile, directory]) =>
    directory.demands.map((one) => [
      code(profile),
      one.text,
      isForAPerson(one) ? 'a person' : 'mcp-assay',
      `[${one.date}](${one.source})`,
    ]),
  );
  return page(
    'Rules',
    'An *error* breaks a client or misleads an agent, with proof. A *warning* breaks some clients or wastes context. A *note* is advice. Rule IDs are stable.',
    'An example in YAML is part of a definition or a result, and the tests run it. One in words describes a faulty server of the tests, and how it should behave.',
    ...Object.entries(RULE_GROUPS).flatMap(([group, rules]) => {
      const [title, intro] = HEADINGS[group as keyof typeof RULE_GROUPS];
      return [`## ${title}`, intro, ...rules.map(entry)];
    }),
    '## Quality checks',
    `The last ${SERVER_CHECKS.length} are for the server as a whole. [Scoring](scoring.md) says how they are joined.`,
    table(['Check', 'Weight', 'Failed by'], checks),
    '## Directories',
    'These were read in excerpt, and no server was submitted to either review. Login is judged only by `test` on a URL.',
    table(['Profile', 'Demand', 'Checked by', 'Source'], demands),
    '## Client limits',
    `As published in ${LIMITS_READ}, in a vendor's docs, in its source or in users' reports. They are unverified ` +
      'here: none was tried against a live model API.',
    table(['Client', 'Limit', 'On what', 'Basis'], limits),
  );
}
