import { excerpt } from '../../base/text.js';
import type { TranscriptEvent } from '../store/attempt.js';

/** An event as a label and a line of at most `length` characters for each text. `null` for one that says nothing new. */
export function eventText(event: TranscriptEvent, length: number): [label: string, text: string] | null {
  const brief = (text: string): string => excerpt(text, length);
  switch (event.type) {
    case 'tool': {
      const { tool, input, output, ok, answeredBy, fate } = event;
      const notes = [
        !ok && 'failed',
        !['server', 'app'].includes(answeredBy) && answeredBy,
        fate && fate !== 'whole' && `${fate} by the app`,
      ].filter(Boolean);
      return [
        'tool',
        `${tool} ${brief(JSON.stringify(input))}${notes.length > 0 ? ` (${notes.join(', ')})` : ''} → ${brief(output)}`,
      ];
    }
    case 'model':
      return null;
    case 'egress':
      return ['refused', `a request to ${event.host}`];
    case 'judge':
      return ['judge', `${brief(event.question)} ${event.pass ? 'Yes' : 'No'}: ${brief(event.reason)}`];
    case 'truth':
      return ['truth', `${event.when}: ${brief(event.values.join(', '))}`];
    case 'verdict':
      return [event.outcome, event.reason ?? ''];
    default:
      return [event.type, brief(event.text ?? '')];
  }
}
