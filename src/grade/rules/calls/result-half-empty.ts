import { leaves } from '../../../base/json.js';
import { excerpt, quote } from '../../../base/text.js';
import { echoedShare } from '../../../mcp/protocol/reply.js';
import { defineRule, eachCall } from '../core/rule.js';

const SUMMARY_CHARS = 40;

export const resultHalfEmpty = defineRule({
  id: 'result-half-empty',
  severity: 'warning',
  needs: 'calls',
  part: 'calls',
  summary:
    'The data of a result is in only one of its halves. Some apps show the model only the text, and others only `structuredContent`.',
  fix: 'Make each half complete: put the serialised structuredContent in a text block too.',
  clients: ['OpenCode', 'Gemini CLI', 'Claude Code'],
  check: eachCall(({ call, reading, invalid }) => {
    const { status, structured, text, blocks } = reading;
    if (status !== 'ok' || invalid || structured === undefined) return null;
    // A page past the end may have no text left.
    if (call.inputs.some(({ path, role }) => path === call.varied && role === 'cursor')) return null;
    const json = JSON.stringify(structured);
    if (json === '{}') {
      if (text.length <= SUMMARY_CHARS) return null;
      return {
        cause: 'structured',
        clients: ['Claude Code'],
        message: 'returns its data as text beside an empty structuredContent.',
        evidence: quote(text),
      };
    }
    const hit = {
      clients: ['OpenCode', 'Gemini CLI'],
      evidence: `text ${quote(text, 60)}, structuredContent ${excerpt(json, 80)}`,
    };
    const isEmpty = text.trim() === '' && blocks.every((block) => block.type === 'text');
    if (isEmpty && leaves(structured).some(({ value }) => value !== '' && value !== null))
      return { ...hit, message: 'returns structuredContent with no text.' };
    const echoed = echoedShare(reading) ?? 1;
    const isSummary =
      echoed < 1 / 3 &&
      (text.length * 2 < json.length || (echoed === 0 && text.length < SUMMARY_CHARS && !/\d/.test(text)));
    return isSummary
      ? { ...hit, message: 'returns only a summary as text, and the data only as structuredContent.' }
      : null;
  }),
});
