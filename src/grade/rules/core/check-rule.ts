import type { Breach } from '../../../mcp/protocol/types.js';
import type { CheckRule } from '../../explore/checks/core/define.js';
import { liveServer, type Rule, type Severity } from './rule.js';

/** The rule that reports the failures of a check. */
export const checkRule = <Id extends string>(rule: CheckRule<Id>): Rule<Id> => ({
  ...rule,
  needs: 'calls',
  part: 'definitions',
  check: ({ evidence: { serverChecks = [] } }) =>
    serverChecks
      .filter((record) => record.rule === rule.id)
      .map(({ subject, message, evidence = '', severity }) => ({
        tool: subject?.kind === 'tool' ? subject.name : null,
        subject,
        message,
        evidence,
        severity,
      })),
});

/** For a rule that reports what was seen in passing. It takes the kinds that have a severity here. */
export const eachBreach = (severities: Partial<Record<Breach['kind'], Severity>>): Rule['check'] =>
  liveServer(({ breaches = [] }) =>
    breaches
      .filter(({ kind }) => severities[kind])
      .map(({ kind, what, seen }) => ({ message: `The server ${what}.`, evidence: seen, severity: severities[kind] })),
  );
