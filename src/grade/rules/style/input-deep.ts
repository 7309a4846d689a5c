import type { SchemaNode } from '../../../base/schema/walk.js';
import { inputNodes } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool } from '../core/rule.js';

const MAX_LEVELS = 3;

const levelOf = (node: SchemaNode): number =>
  Number(node.keyword === 'properties') + (node.parent ? levelOf(node.parent) : 0);

export const inputDeep = defineRule({
  id: 'input-deep',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary: `Inputs are nested more than ${MAX_LEVELS} objects deep.`,
  fix: 'Flatten the inputs, unless the data really is a tree.',
  check: eachTool((tool) => {
    const deep = inputNodes(tool).find(
      (node) => levelOf(node) > MAX_LEVELS && !/^(\$defs|definitions)\./.test(node.path),
    );
    return deep
      ? { path: deep.path, message: `nests its inputs more than ${MAX_LEVELS} levels deep.`, evidence: deep.path }
      : null;
  }),
});
