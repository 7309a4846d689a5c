import type { SchemaNode } from '../../../base/schema/walk.js';
import { inputNodes } from '../../../mcp/protocol/tool.js';
import { eachTool, type Rule } from '../core/rule.js';

const MAX_LEVELS = 3;

const levelOf = (node: SchemaNode): number =>
  Number(node.keyword === 'properties') + (node.parent ? levelOf(node.parent) : 0);

export const inputDeep: Rule = {
  id: 'input-deep',
  severity: 'note',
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
};
