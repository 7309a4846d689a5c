import { quote } from '../../../base/text.js';
import { sentencesOf } from '../../../base/words.js';
import { guidanceOf } from '../../infer/replies/error-guidance.js';
import { whatWasSent } from '../core/call-wording.js';
import { guidanceForSlip } from '../core/guidance.js';
import { defineRule, eachCall } from '../core/rule.js';

export const errorAsksHuman = defineRule({
  id: 'error-asks-human',
  severity: 'warning',
  needs: 'calls',
  part: 'calls',
  summary: 'The error for a slip that the agent could correct by itself tells it to go to a person.',
  fix: 'Tell the agent which argument to correct, and to try again. Keep "ask the user" for real decisions.',
  check: eachCall((judged) => {
    if (guidanceForSlip(judged) !== 'ask-user') return null;
    const { call, reading } = judged;
    const advice = sentencesOf(reading.text).findLast((sentence) => guidanceOf(sentence, []) === 'ask-user');
    return {
      message: `sends the agent to a person over ${whatWasSent(call)}.`,
      evidence: quote(advice ?? reading.text),
    };
  }),
});
