import { unique } from '../base/lists.js';
import { findingKey } from '../grade/rules/findings.js';
import type { Ignore } from '../grade/score/judge.js';
import type { Report } from '../grade/score/types.js';
import type { Overrides } from '../mcp/overlay/types.js';

/**
 * The same ignores, which also cover their tools under the names that these overrides give. `dismissed` is what they
 * dismiss in the server's own listing, and tells the tools of a key that is only a hash.
 */
export function followIgnores(ignores: Ignore[], overrides: Overrides, dismissed: Report['ignored'] = []): Ignore[] {
  return ignores.map((one) => {
    const [rule = '', names = ''] = one.key.split(':');
    const hashed = dismissed
      .filter(({ key }) => key === one.key)
      .flatMap(({ tools }) => tools.map((tool) => findingKey(rule, [tool])));
    const covered = [...names.split(',').map((name) => `${rule}:${name}`), ...hashed];
    const renamed = Object.entries(overrides.tools ?? {}).flatMap(([own, { name }]) =>
      name && covered.includes(findingKey(rule, [own])) ? findingKey(rule, [name]) : [],
    );
    return { ...one, aliases: unique([...hashed, ...renamed]) };
  });
}
