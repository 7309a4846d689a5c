import { DIRECTORIES, sourceOf } from '../core/directories.js';
import { defineRule, type Hit } from '../core/rule.js';

export const directoryDemand = defineRule({
  id: 'directory-demand',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary:
    'With `--profile claude-directory` or `chatgpt`: the server lacks something that [that review asks for](#directories).',
  fix: 'Give the review what it asks for.',
  check: ({ profiles, tools, evidence }) =>
    profiles.flatMap((profile) => {
      const { title, demands = [] } = DIRECTORIES[profile] ?? {};
      return demands.flatMap((demand): Hit[] => {
        const hit = (tool: string | null, lack: string | false | undefined): Hit[] =>
          lack
            ? [
                {
                  tool,
                  message: `${tool === null ? 'The server ' : ''}${lack}, which ${title} does not accept.`,
                  evidence: sourceOf(demand),
                  fix: demand.text,
                  cause: demand.text,
                },
              ]
            : [];
        return [
          ...tools.flatMap((tool) => hit(tool.name, demand.ofTool?.(tool))),
          ...hit(null, demand.ofServer?.(evidence)),
        ];
      });
    }),
});
