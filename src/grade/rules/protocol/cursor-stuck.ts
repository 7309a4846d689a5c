import { quote } from '../../../base/text.js';
import { liveServer, type Rule } from '../core/rule.js';

export const cursorStuck: Rule = {
  id: 'cursor-stuck',
  severity: 'error',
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
};
