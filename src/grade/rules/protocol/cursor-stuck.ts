import { quote } from '../../../base/text.js';
import { defineRule, liveServer } from '../core/rule.js';

export const cursorStuck = defineRule({
  id: 'cursor-stuck',
  severity: 'error',
  needs: 'protocol',
  part: 'definitions',
  summary:
    'Following `nextCursor` brought back the same page or the same cursor. Apps loop, or never see the later tools.',
  fix: 'Read params.cursor in tools/list, and leave nextCursor out of the last page.',
  check: liveServer(({ repeatedCursor }) =>
    repeatedCursor === null
      ? null
      : {
          path: 'tools/list',
          message: 'The cursor of tools/list never advances, so the listing has no end.',
          evidence: `nextCursor: ${quote(repeatedCursor)}`,
        },
  ),
});
