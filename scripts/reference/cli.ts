import type { Command, Option } from 'commander';
import { EXIT_MEANINGS } from '../../src/cli/output/exit-codes.js';
import { createProgram } from '../../src/cli/program.js';
import { BUGS } from '../../src/sample/bugs.js';
import { code, page, table } from './markdown.js';

const isShared = ({ helpGroupHeading }: Option): boolean =>
  ['Target:', 'HTTP:', 'Report:', 'Overrides:'].includes(helpGroupHeading ?? '');
const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

function flagTable(options: readonly Option[]): string[] {
  const rows = options.map(({ flags, description, argChoices }) => [
    code(flags),
    description + (argChoices ? `: ${argChoices.join(' or ')}` : ''),
  ]);
  return rows.length === 0 ? [] : [table(['Flag', 'Meaning'], rows)];
}

function section(command: Command): string[] {
  const name = command.parent?.parent ? `${command.parent.name()} ${command.name()}` : command.name();
  const groups = [
    ...new Set(command.options.filter(isShared).map(({ helpGroupHeading }) => helpGroupHeading?.slice(0, -1) ?? '')),
  ];
  return [
    `## ${name}`,
    `${code(`mcp-assay ${name} ${command.usage()}`)}\n\n${sentence(command.description())}`,
    ...command.registeredArguments.map((argument) => `${code(argument.name())}: ${argument.description}.`),
    ...flagTable(command.options.filter((option) => !isShared(option))),
    ...(groups.length > 0
      ? [`Also: ${groups.map((group) => `[${group} flags](#${group.toLowerCase()}-flags)`).join(', ')}.`]
      : []),
  ];
}

export function cliReference(): string {
  const { commands } = createProgram();
  const shared = commands[0]?.options.filter(isShared) ?? [];
  return page(
    'Command line',
    ...commands
      .flatMap((command) => [command, ...command.commands])
      .filter(({ options, commands: inner }) => options.length > 0 || inner.length === 0)
      .flatMap(section),
    table(
      ['Fault', 'What it does'],
      Object.entries(BUGS).map(([name, effect]) => [code(name), effect]),
    ),
    ...['Report', 'Overrides', 'Target', 'HTTP'].flatMap((group) => [
      `## ${group} flags`,
      ...flagTable(shared.filter(({ helpGroupHeading }) => helpGroupHeading === `${group}:`)),
    ]),
    '## Exit codes',
    table(['Code', 'Meaning'], Object.entries(EXIT_MEANINGS)),
  );
}
