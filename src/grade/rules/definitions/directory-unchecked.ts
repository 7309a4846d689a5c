import { DIRECTORIES, isForAPerson, sourceOf } from '../core/directories.js';
import { defineRule, wholeServer } from '../core/rule.js';

export const directoryUnchecked = defineRule({
  id: 'directory-unchecked',
  severity: 'note',
  needs: 'listing',
  part: 'none',
  summary: 'With `--profile claude-directory` or `chatgpt`: what that review asks for and only a person can check.',
  fix: 'Check each of them before you submit.',
  check: wholeServer(({ profiles }) =>
    profiles.flatMap((profile) => {
      const { title, demands = [] } = DIRECTORIES[profile] ?? {};
      return demands.filter(isForAPerson).map((demand) => ({
        message: `For ${title}, a person must check this: ${demand.text}`,
        evidence: sourceOf(demand),
      }));
    }),
  ),
});
