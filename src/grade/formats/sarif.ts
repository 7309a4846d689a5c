import { createHash } from 'node:crypto';
import { join, relative } from 'node:path';
import { VERSION } from '../../base/package.js';
import { printableJson, visible } from '../../base/text.js';
import type { SourceLocation } from '../evidence/code.js';
import { RULES } from '../rules/index.js';
import type { Report } from '../score/types.js';
import { withOutcome } from './test-summary.js';

/** SARIF reads `[text](target)` in a message as a link, and `{0}` as a placeholder. */
const plain = (text: string): { text: string } => ({
  text: visible(text)
    .replace(/[[\]\\]/g, '\\$&')
    .replace(/[{}]/g, '$&$&'),
});

const FAILED_TEST = {
  id: 'test-failed',
  severity: 'error',
  summary: 'One of your own tests failed.',
  fix: 'Fix the server, or the test.',
};

/** Code scanning tells alerts apart by this key alone. It names the place, so an alert outlives a move of its line. */
const fingerprintOf = (place: string): { primaryLocationLineHash: string } => ({
  primaryLocationLineHash: `${createHash('sha256').update(place).digest('hex').slice(0, 16)}:1`,
});

/**
 * SARIF 2.1.0, with one result for each place and each failed test. Code scanning shows only results that lie in a file, so
 * one with no known line is put at the top of `file`. It reads paths from the repository's root, and `folder` is the way
 * from there to the folder of the run.
 */
export function formatSarif(report: Report, file: string, folder = ''): string {
  const { findings, problem, incomplete, baseline, customRules = [], mainFile = file } = report;
  const failed = withOutcome(report.tests, 'fail');
  const rules = [
    ...[...RULES, ...customRules].filter(({ id }) => findings.some(({ rule }) => rule === id)),
    ...(failed.length > 0 ? [FAILED_TEST] : []),
  ];
  const physical = ({ file: path, line }: SourceLocation = { file: mainFile, line: 1 }): object => ({
    artifactLocation: { uri: join(folder, path).split(/[\\/]/).map(encodeURIComponent).join('/') },
    region: { startLine: line },
  });
  const ofFindings = findings.flatMap(({ rule, key, severity, fix, places }) =>
    places.map((place) => {
      const identity = `${place.key} ${place.path ?? ''}`.trim();
      const isNew = baseline?.added.some((one) => one.key === key && one.places.includes(place.key));
      return {
        ruleId: rule,
        ruleIndex: rules.findIndex(({ id }) => id === rule),
        level: severity,
        message: plain(`${place.message} Seen: ${place.evidence}. Fix: ${fix}`),
        locations: [
          {
            physicalLocation: physical(place.source),
            logicalLocations: [{ name: place.tool ?? 'server', kind: place.tool === null ? 'module' : 'function' }],
          },
        ],
        partialFingerprints: { 'mcpAssayPlace/v1': identity, ...fingerprintOf(`${folder} ${identity}`) },
        ...(baseline && { baselineState: isNew ? 'new' : 'unchanged' }),
      };
    }),
  );
  const ofTests = failed.map((test) => ({
    ruleId: FAILED_TEST.id,
    ruleIndex: rules.length - 1,
    level: FAILED_TEST.severity,
    message: plain([`${test.name}: ${test.message}`, ...test.diff].join('\n')),
    locations: [{ physicalLocation: physical({ file: relative('.', test.file), line: test.line }) }],
    partialFingerprints: fingerprintOf(`${folder} ${test.file} ${test.name}`),
  }));
  const results = [...ofFindings, ...ofTests];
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
