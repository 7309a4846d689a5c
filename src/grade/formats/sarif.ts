import { VERSION } from '../../base/package.js';
import { printableJson, visible } from '../../base/text.js';
import { RULES } from '../rules/index.js';
import type { Report } from '../score/types.js';

/** SARIF reads `[text](target)` in a message as a link, and `{0}` as a placeholder. */
const plain = (text: string): { text: string } => ({
  text: visible(text)
    .replace(/[[\]\\]/g, '\\$&')
    .replace(/[{}]/g, '$&$&'),
});

/**
 * SARIF 2.1.0, with one result for each place. Code scanning shows only results that lie in a file, and a server's tools
 * have no line that we know, so all are put at the top of `file`.
 */
export function formatSarif(
  { findings, problem, incomplete, baseline, customRules = [] }: Report,
  file: string,
): string {
  const rules = [...RULES, ...customRules].filter(({ id }) => findings.some(({ rule }) => rule === id));
  const uri = file.split(/[\\/]/).map(encodeURIComponent).join('/');
  const results = findings.flatMap(({ rule, key, severity, fix, places }) =>
    places.map((place) => ({
      ruleId: rule,
      ruleIndex: rules.findIndex(({ id }) => id === rule),
      level: severity,
      message: plain(`${place.message} Seen: ${place.evidence}. Fix: ${fix}`),
      locations: [
        {
          physicalLocation: { artifactLocation: { uri }, region: { startLine: 1 } },
          logicalLocations: [{ name: place.tool ?? 'server', kind: place.tool === null ? 'module' : 'function' }],
        },
      ],
      partialFingerprints: { 'mcpAssayPlace/v1': `${place.key} ${place.path ?? ''}`.trim() },
      ...(baseline
        ? {
            baselineState: baseline.added.some((one) => one.key === key && one.places.includes(place.key))
              ? 'new'
              : 'unchanged',
          }
        : {}),
    })),
  );
  const driver = {
    name: 'mcp-assay',
    version: VERSION,
    rules: rules.map(({ id, summary, fix, severity }) => ({
      id,
      shortDescription: { text: id },
      fullDescription: plain(summary),
      help: plain(fix),
      defaultConfiguration: { level: severity },
    })),
  };
  const notifications = [
    ...(problem ? [{ level: 'error', message: plain(`${problem.message} ${problem.cure}`) }] : []),
    ...(incomplete ? [{ level: 'warning', message: plain(`The result is incomplete. ${incomplete}`) }] : []),
  ];
  const run = {
    tool: { driver },
    invocations: [{ executionSuccessful: problem === null, toolExecutionNotifications: notifications }],
    results,
  };
  return `${printableJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }, 2)}\n`;
}
