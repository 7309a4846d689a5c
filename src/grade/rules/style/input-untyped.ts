import { facetsOf } from '../../../base/schema/shape.js';
import { walk } from '../../../base/schema/walk.js';
import { listOf } from '../../../base/text.js';
import { defineRule, eachTool } from '../core/rule.js';

/** Properties under these keywords only add conditions to ones that are declared elsewhere. */
const CONDITIONS = ['if', 'then', 'else', 'not', 'dependentSchemas'];
const TYPING = ['type', 'enum', 'const', '$ref', 'properties', 'items'];

export const inputUntyped = defineRule({
  id: 'input-untyped',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary:
    'An input, at any depth, has no type. A list of types, a union, a `$ref`, an `enum` and a `const` all count as one.',
  fix: 'Give it a "type". Models guess otherwise, and some apps then drop its description.',
  check: eachTool(({ inputSchema }) => {
    const inputs = walk(inputSchema, ({ keyword }) => !CONDITIONS.includes(keyword ?? '')).filter(
      ({ keyword }) => keyword === 'properties',
    );
    const isTyped = ({ schema }: (typeof inputs)[number]): boolean =>
      schema === false || facetsOf(inputSchema, schema).some((facet) => TYPING.some((keyword) => keyword in facet));
    const typed = new Set(inputs.filter(isTyped).map(({ path }) => path));
    const paths = inputs.map(({ path }) => path).filter((path) => !typed.has(path));
    if (paths.length === 0) return null;
    return {
      path: paths[0],
      credit: 1 - paths.length / inputs.length,
      message: `gives no type for ${listOf(paths)}.`,
      evidence: listOf(paths, 20),
    };
  }),
});
