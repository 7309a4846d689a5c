import { groupBy } from '../../../base/lists.js';
import { defineRule, wholeServer } from '../core/rule.js';

/** A name of one word fits every convention. */
function conventionOf(name: string): string | null {
  const separators = [name.includes('_') && 'snake_case', name.includes('-') && 'kebab-case'].filter(Boolean);
  if (separators.length > 0) return separators.join(' with ');
  return /[a-z][A-Z]/.test(name) ? 'camelCase' : null;
}

export const namesInconsistent = defineRule({
  id: 'names-inconsistent',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary: 'Tool names mix conventions. Any one convention is fine.',
  fix: 'Spell all names one way.',
  check: wholeServer(({ tools }) => {
    const groups = [...groupBy(tools, ({ name }) => conventionOf(name))].filter(([convention]) => convention !== null);
    if (groups.length < 2) return null;
    const evidence = groups.map(([convention, [tool]]) => `${tool.name} (${convention})`).join(', ');
    return { message: 'Tool names follow more than one convention.', evidence };
  }),
});
