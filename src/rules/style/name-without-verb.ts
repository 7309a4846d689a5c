import { stemsOf, wordsOf } from '../../base/words.js';
import { hasName } from '../../evidence/tool.js';
import { canBeVerb } from '../../evidence/verbs.js';
import { eachTool, type Rule } from '../rule.js';

export const nameWithoutVerb: Rule = {
  id: 'name-without-verb',
  severity: 'note',
  summary: 'No word of the name, wherever it stands, is a verb.',
  fix: 'Say in the name what the tool does, as in get_weather.',
  check: eachTool((tool) => {
    // No list holds every verb, so a word also counts if the description opens with it, as in "Waters a plant".
    const opensWithVerb = /^\s*\p{L}+ (a|an|the|one|all|every|each|your)\b/iu.test(tool.description);
    const opening = opensWithVerb ? stemsOf(tool.description.slice(0, 40))[0] : undefined;
    if (!hasName(tool) || wordsOf(tool.name).some(canBeVerb) || stemsOf(tool.name).includes(opening ?? '')) return null;
    return { path: 'name', message: 'has no verb in its name.', evidence: tool.name };
  }),
};
