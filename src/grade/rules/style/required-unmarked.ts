import { arrayOr } from '../../../base/json.js';
import { descriptionOf } from '../../../base/schema/shape.js';
import { quote } from '../../../base/text.js';
import { topInputs } from '../../../mcp/effects/roles.js';
import { wordingOf } from '../../../mcp/effects/verbs.js';
import { defineRule, eachTool, type ToolHit } from '../core/rule.js';

/** "Required." or "(required)", but not "required when…". */
const SAYS_REQUIRED = /(^|[.(]\s*)(required|mandatory)\s*([.):]|$)/i;
const SAYS_OPTIONAL = /optional|default|omit|if (not )?(given|provided|set)/i;

export const requiredUnmarked = defineRule({
  id: 'required-unmarked',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary:
    "`required` disagrees with the inputs: one is called required but is not listed, a tool's only input is " +
    'plainly needed but optional, or a required one has a default. A tool whose inputs are all optional is fine.',
  fix: 'List in "required" exactly the inputs that a call cannot do without.',
  check: eachTool((tool) => {
    const hits = topInputs(tool).flatMap(({ slot, role, required }): ToolHit[] => {
      const { name: path, schema } = slot;
      const description = descriptionOf(tool.inputSchema, schema);
      if (required) {
        return schema.default === undefined
          ? []
          : [
              {
                path,
                message: `requires ${path}, which also has a default.`,
                evidence: `"default": ${JSON.stringify(schema.default)}`,
              },
            ];
      }
      if (SAYS_REQUIRED.test(description) && !/\b(if|when|unless|or)\b/i.test(description)) {
        return [
          { path, message: `calls ${path} required, but does not list it as such.`, evidence: quote(description, 100) },
        ];
      }
      const isPayload =
        role === 'code' ||
        (role === 'id' && wordingOf(tool).name?.word !== 'list') ||
        arrayOr(schema.required).length > 0;
      const needed =
        tool.fields.length === 1 &&
        isPayload &&
        schema.default === undefined &&
        !SAYS_OPTIONAL.test(`${description} ${tool.description}`);
      return needed
        ? [
            {
              path,
              message: `leaves its only input, ${path}, optional.`,
              evidence: `"required": ${JSON.stringify(tool.inputSchema.required ?? [])}`,
            },
          ]
        : [];
    });
    return hits.map((hit) => ({ ...hit, credit: 1 - hits.length / tool.fields.length }));
  }),
});
