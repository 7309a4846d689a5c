import * as checks from '../explore/checks/index.js';
import * as probes from '../explore/probes/index.js';
import * as apps from './apps/index.js';
import * as calls from './calls/index.js';
import { checkRule } from './core/check-rule.js';
import { probeRule } from './core/probe-rule.js';
import type { Rule } from './core/rule.js';
import * as definitions from './definitions/index.js';
import * as protocol from './protocol/index.js';
import * as style from './style/index.js';

type ProbeRuleId = (typeof probes)[keyof typeof probes]['rules'][number]['id'];

type CheckRuleId = (typeof checks)[keyof typeof checks]['rules'][number]['id'];

const byId = <R extends Rule>(rules: R[]): R[] => rules.sort((a, b) => (a.id < b.id ? -1 : 1));

/** Each group is a folder with an index, except that the rules of the server and of effects stand in the files of their checks and probes. */
export const RULE_GROUPS = {
  definitions: byId(Object.values(definitions)),
  style: byId(Object.values(style)),
  protocol: byId(Object.values(protocol)),
  calls: byId(Object.values(calls)),
  server: byId(Object.values(checks).flatMap(({ rules }) => rules.map(checkRule<CheckRuleId>))),
  effects: byId(Object.values(probes).flatMap(({ rules }) => rules.map(probeRule<ProbeRuleId>))),
  apps: byId(Object.values(apps)),
};

/** The ID of a rule that comes with mcp-assay. */
export type RuleId = (typeof RULE_GROUPS)[keyof typeof RULE_GROUPS][number]['id'];

export const RULES: readonly Rule<RuleId>[] = Object.values(RULE_GROUPS).flat();
