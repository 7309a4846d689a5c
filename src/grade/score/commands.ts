import { MASK } from '../../base/secrets/secrets.js';
// The commands that a report prints. None does more than the run that printed it.
import { printableJson, shellLine } from '../../base/text.js';
import { classOfName } from '../../mcp/effects/tool-class.js';
import { toolsOf } from '../../mcp/protocol/tool.js';
import type { Call, Evidence, RecordedOptions } from '../evidence/types.js';
import { isTestStep } from '../infer/replies/outcome.js';
import type { Occurrence } from '../rules/findings.js';

/** A value that looks like a flag must not be read as one. */
const flag = (name: string, value: string): string[] => (value.startsWith('-') ? [`${name}=${value}`] : [name, value]);

/** The evidence of release 0.1 has no options. Whatever it left uncalled with no flag to offer may have been skipped. */
const optionsOf = ({ options, skipped, probes }: Evidence): RecordedOptions =>
  options ?? {
    args: {},
    allowWrites: false,
    allow: [],
    skip: skipped.filter((one) => one.flag === null).map(({ tool }) => tool),
    probes: probes !== null,
    seed: null,
    timeout: null,
  };

function valueFlags({ args, argsFile, skip, seed, timeout }: RecordedOptions): string[] {
  return [
    ...skip.flatMap((tool) => flag('--skip', tool)),
    ...(argsFile === undefined ? [] : flag('--args-file', argsFile)),
    ...Object.entries(args).flatMap(([name, value]) =>
      flag('--arg', `${name}=${typeof value === 'string' ? value : printableJson(value)}`),
    ),
    ...(seed === null ? [] : flag('--seed', String(seed))),
    ...(timeout === null ? [] : ['--timeout', String(timeout)]),
  ];
}

/** The arguments that run `test` again as it was run. */
export function testWords(evidence: Evidence): string[] {
  const options = optionsOf(evidence);
  return [
    'test',
    ...evidence.source.words,
    ...(options.probes ? ['--probes'] : []),
    ...(options.allowWrites ? ['--allow-writes'] : []),
    ...options.allow.flatMap((tool) => flag('--allow', tool)),
    ...(options.tests ?? []).flatMap((path) => flag('--tests', path)),
    ...(options.reads ?? []).flatMap((tool) => flag('--reads', tool)),
    ...(options.concurrency === undefined ? [] : ['--concurrency', String(options.concurrency)]),
    ...valueFlags(options),
  ];
}

const testCommand = (evidence: Evidence): string => shellLine(['mcp-assay', ...testWords(evidence), '--verbose']);

/** The ID of a record that this run made may be somebody else's by now, and a mask would be written as it stands. */
export function isUnsafeToRepeat({ listing }: Evidence, call: Call): boolean {
  const isOurs = ({ origin }: Call['inputs'][number]): boolean => origin === 'own';
  const mayBeStale =
    call.inputs.some(isOurs) || call.purpose === 'probe' || JSON.stringify(call.arguments).includes(MASK);
  return mayBeStale && classOfName(call.tool, toolsOf(listing)).kind !== 'read';
}

export function callCommand(evidence: Evidence, call: Call): string {
  if (isUnsafeToRepeat(evidence, call)) return testCommand(evidence);
  // A call by itself would lack what the user's steps had set up.
  const isAfterSteps = evidence.calls?.some(
    (one) => isTestStep(one) && classOfName(one.tool, toolsOf(evidence.listing)).kind !== 'read',
  );
  if (isAfterSteps) return testCommand(evidence);
  const args = Object.keys(call.arguments).length > 0 ? ['--args', printableJson(call.arguments)] : [];
  const timeout = call.reply.kind === 'timeout' ? ['--timeout', String(call.reply.seconds)] : [];
  const tool = call.tool.startsWith('-') ? `--tool=${call.tool}` : call.tool;
  return shellLine(['mcp-assay', 'call', ...evidence.source.words, tool, ...args, ...timeout]);
}

/** A command that shows a fault again. */
export function reproduce({ rule, tool, subject, calls: [call] = [] }: Occurrence, evidence: Evidence): string {
  const { words } = evidence.source;
  const shown = (name: string): string[] => (tool === null ? [] : flag(name, tool));
  if (rule.needs === 'apps')
    return shellLine(['mcp-assay', 'apps', ...words, ...valueFlags(optionsOf(evidence)), ...shown('--show')]);
  // A probe's fault lies between calls, so no single one repeats it.
  if (rule.needs === 'probes' || (subject && evidence.calls)) return testCommand(evidence);
  if (call) return callCommand(evidence, call);
  if (tool !== null) return shellLine(['mcp-assay', 'lint', ...words, ...shown('--tool')]);
  // What the server does as a whole may show only while its tools are called.
  return evidence.calls ? testCommand(evidence) : shellLine(['mcp-assay', 'lint', ...words, '--verbose']);
}
