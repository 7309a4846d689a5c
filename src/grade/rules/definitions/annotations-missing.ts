import { listOf } from '../../../base/text.js';
import { classify, isUnmarkedRead } from '../../../mcp/effects/tool-class.js';
import { hasHints } from '../../../mcp/protocol/tool.js';
import { defineRule, wholeServer } from '../core/rule.js';

export const annotationsMissing = defineRule({
  id: 'annotations-missing',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary:
    'No tool is marked read-only, so apps ask the user before every read. When only some reading tools lack the hint, it is a note.',
  fix: 'Set annotations.readOnlyHint on every tool: true where it changes nothing.',
  clients: ['Codex', 'other apps that approve reads by themselves'],
  check: wholeServer(({ tools }) => {
    const unmarked = tools.filter(isUnmarkedRead).map(({ name }) => name);
    const hintless = !tools.some(hasHints);
    // The default hints are already right for a tool that plainly writes.
    const unclear = hintless
      ? tools.filter(
          (tool) => !['create', 'change', 'delete', 'wipe', 'send', 'spend'].includes(classify(tool).action ?? ''),
        )
      : [];
    const names = unmarked.length > 0 ? unmarked : unclear.map(({ name }) => name);
    if (names.length === 0) return null;
    const hit = { path: 'annotations', evidence: `no readOnlyHint on ${listOf(names)}` };
    return tools.some(({ hints }) => hints.readOnly)
      ? { ...hit, severity: 'note', message: 'Some tools that seem to read are not marked read-only.' }
      : { ...hit, message: 'No tool is marked read-only, so apps ask for approval on every call.' };
  }),
});
