import { groupBy, unique } from '../../../base/lists.js';
import { listOf } from '../../../base/text.js';
import { defineRule } from '../core/rule.js';

export const nameDuplicate = defineRule({
  id: 'name-duplicate',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary: 'Two tools have one name, or names that become one when an app replaces the characters that it cannot send.',
  fix: 'Give each tool a name of its own.',
  clients: ['model APIs', 'Claude Code', 'OpenCode', 'Codex'],
  check: ({ tools }) =>
    [...groupBy(tools, ({ name }) => name.replace(/[^\w-]/g, '_')).values()]
      .filter((group) => group.length > 1)
      .flatMap((group) => {
        const names = unique(group.map(({ name }) => name));
        const others = (name: string): string => listOf(names.filter((other) => other !== name));
        return names.map((name) => ({
          tool: name,
          path: 'name',
          cause: names.join(),
          message: `${names.length === 1 ? `is listed ${group.length} times` : `gets the same name as ${others(name)} in apps`}, so only one can be called.`,
          evidence: group.map((tool) => tool.name).join(', '),
        }));
      }),
});
