import { stemsOf, wordsOf } from '../../../base/words.js';
import { canBeVerb } from '../../../mcp/effects/verbs.js';
import { hasName } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool } from '../core/rule.js';

export const nameWithoutVerb = defineRule({
  id: 'name-without-verb',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary: 'No word of the name, wherever it stands, is a verb.',
  fix: 'Say in the name what the tool does, as in get_weather.',
  check: eachTool((tool) => {
    // No list holds every verb, so a word also counts if the description opens with it, as in "Waters a plant".
    const opensWithVerb = /^\s*\p{L}+ (a|an|the|one|all|every|each|your)\b/iu.test(tool.description);
    const opening = opensWithVerb ? stemsOf(tool.description.slice(0, 40))[0] : undefined;
    if (!hasName(tool) || wordsOf(tool.name).some(canBeVerb) || stemsOf(tool.name).includes(opening ?? '')) return null;
    return { path: 'name', message: 'has no verb in its name.', evidence: tool.name };
  }),
});
