import { formatNumber, quote } from '../../../base/text.js';
import { lostAll } from '../../infer/apps/app-results.js';
import { appRule } from '../core/app-rule.js';
import { instructionsTooLong } from '../definitions/instructions-too-long.js';

export const appInstructionsCut = appRule({
  id: 'app-instructions-cut',
  severity: 'warning',
  summary:
    "The end of the server's instructions never reached an app's model. It is a note when the model gets the rest by " +
    'looking the server up.',
  fix: 'Open with what the server is for and its key rule. Move what concerns one tool into its description.',
  explainedBy: [instructionsTooLong],
  findIn(app, { evidence: { listing } }) {
    const { sent = 0, upFront = 0, onLookUp = 0 } = app.instructions ?? {};
    const isFinal = onLookUp < sent;
    const kept = isFinal ? onLookUp : upFront;
    // No wording would help where an app passes on nothing.
    if (lostAll(app) || kept === 0 || kept === sent) return [];
    const share = `${formatNumber(kept)} of the ${formatNumber(sent)} characters of the instructions`;
    return [
      {
        tool: null,
        path: 'instructions',
        cause: String(isFinal),
        severity: isFinal ? 'warning' : 'note',
        size: sent - kept,
        evidence: `lost from ${quote(listing.instructions?.slice(kept) ?? '', 100)}`,
        says: (apps) => `In ${apps}, the model gets ${share}${isFinal ? '' : ' until it looks the server up'}.`,
      },
    ];
  },
});
