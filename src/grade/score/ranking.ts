import { objectOr, stringOr } from '../../base/json.js';
import { compareRanks, sum, unique, uniqueBy } from '../../base/lists.js';
import { recipeFor } from '../recipes/index.js';
import type { RuleContext, Severity } from '../rules/core/rule.js';
import { SEVERITIES } from '../rules/core/rule.js';
import { type Cause, findingKey, isAmong, messageOfCause, toolsIn } from '../rules/findings.js';
import type { RuleId } from '../rules/index.js';
import { reproduce } from './commands.js';
import type { Finding } from './types.js';
import { SERVER_CHECKS, TOOL_CHECKS } from './weights.js';

/** Within a severity: what endangers the user, then what loses the server, then what loses a tool or misleads. */
const MOST_HARMFUL: readonly string[] = [
  'hidden-instruction',
  'invisible-characters',
  'secret-in-result',
  'resource-secret',
  'token-unchecked',
  'origin-unchecked',
  'read-only-contradicted',
  'app-server-lost',
  'app-tool-lost',
  'app-result-lost',
  'input-schema-missing',
  'tool-malformed',
  'handshake-malformed',
  'sign-in-broken',
  'second-client-fails',
  'tools-capability-missing',
  'stdout-noise',
  'schema-root-type',
  'schema-root-union',
  'schema-invalid',
  'probe-round-trip',
  'probe-silent-noop',
  'probe-update',
  'probe-parallel-writes',
  'crash-on-valid-input',
  'crash-on-bad-input',
  'call-timeout',
  'call-failed',
  'listed-id-refused',
  'failure-as-success',
  'optional-input-required',
  'invalid-input-accepted',
  'definitions-unused',
  'result-too-large',
] satisfies RuleId[];

/** How many tools a cause hits. For a style note, how many points of quality it costs. */
function reach({ occurrences }: Cause, toolCount: number): number {
  const { rule, severity } = occurrences[0];
  const perTool = uniqueBy(occurrences, ({ tool }) => tool);
  const weight = [...TOOL_CHECKS, ...SERVER_CHECKS].find(({ rules }) => isAmong(rules, rule.id))?.weight ?? 0.1;
  return sum(
    perTool.map(
      ({ tool, credit = 0 }) => (tool === null ? toolCount : 1) * (severity === 'note' ? weight * (1 - credit) : 1),
    ),
  );
}

export function harmRank(rule: string, severity: Severity): number[] {
  const listed = severity === 'note' ? -1 : MOST_HARMFUL.indexOf(rule);
  return [SEVERITIES.indexOf(severity), listed === -1 ? MOST_HARMFUL.length : listed];
}

export function byHarm(causes: Cause[], toolCount: number): Cause[] {
  const rank = (cause: Cause): number[] => {
    const { rule, severity } = cause.occurrences[0];
    return [...harmRank(rule.id, severity), -reach(cause, toolCount)];
  };
  const ranked = causes.map((cause) => ({ cause, rank: rank(cause) }));
  ranked.sort((a, b) => compareRanks(a.rank, b.rank) || (a.cause.key < b.cause.key ? -1 : 1));
  return ranked.map(({ cause }) => cause);
}

export function findingOf(cause: Cause, context: RuleContext): Finding {
  const { key, occurrences } = cause;
  const [first] = occurrences;
  const { code } = context.evidence;
  const sourceOf = (tool: string | null): Pick<Finding, 'source'> => {
    const found = code?.tools.find(({ name }) => name === tool);
    return found ? { source: { file: found.file, line: found.line } } : {};
  };
  const recipe = code?.framework && !first.fitsTool && recipeFor(code.framework, first.rule.id);
  const places = occurrences.map(({ key, tool, between, path, message, evidence }) => ({
    key,
    tool,
    ...(between && { between }),
    path: path ?? null,
    message: tool === null ? message : `${tool} ${message}`,
    evidence,
    ...sourceOf(tool),
  }));
  return {
    rule: first.rule.id,
    key,
    severity: first.severity,
    tools: toolsIn(cause),
    subject:
      first.subject ??
      (first.tool === null
        ? { kind: 'server', name: stringOr(objectOr(context.evidence.listing.serverInfo).name, '') }
        : { kind: 'tool', name: first.tool }),
    message: messageOfCause(cause, context),
    fix: first.fix ?? first.rule.fix,
    path: first.path ?? null,
    evidence: first.evidence,
    ...sourceOf(first.tool),
    ...(recipe && { recipe }),
    clients: unique(occurrences.flatMap(({ clients, rule }) => clients ?? rule.clients ?? [])),
    reproduce: reproduce(first, context.evidence),
    places: uniqueBy(places, (place) => JSON.stringify(place)),
    measuredBy: first.rule.needs === 'probes' || first.rule.needs === 'apps' ? first.rule.needs : null,
    because: unique(
      occurrences.flatMap(({ because }) =>
        because ? findingKey(because.rule, because.tool === null ? [] : [because.tool]) : [],
      ),
    ),
  };
}
