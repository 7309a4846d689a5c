import { assumedServerName } from '../../evidence/server-name.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, eachTool } from '../core/rule.js';

export const nameTooLong = defineRule({
  id: 'name-too-long',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary:
    "A tool name is too long once an app puts the server's name in front. It is an error when the bare name is too long.",
  fix: "Shorten the tool's name, or the server's.",
  clients: [LIMITS.nameLength, LIMITS.serverAndToolLength, LIMITS.prefixedNameLength].flatMap((limit) => limit.clients),
  check: eachTool(({ name }, { evidence }) => {
    const server = assumedServerName(evidence);
    const prefixed = `mcp__${server}__${name}`;
    const passed = [
      { limit: LIMITS.nameLength, length: prefixed.length },
      { limit: LIMITS.serverAndToolLength, length: server.length + name.length },
      { limit: LIMITS.prefixedNameLength, length: prefixed.length },
    ].filter(({ limit, length }) => length > limit.value);
    if (passed.length === 0) return null;
    const hit = {
      path: 'name',
      size: name.length,
      evidence: prefixed,
      clients: passed.flatMap(({ limit }) => limit.clients),
    };
    const most = LIMITS.nameLength.value;
    return name.length > most
      ? { ...hit, severity: 'error', message: `has a name of ${name.length} characters, and the limit is ${most}.` }
      : {
          ...hit,
          message: `has a name of ${prefixed.length} characters with the assumed prefix mcp__${server}__, and the limit is ${most}.`,
        };
  }),
});
