import { type JsonObject, leaves, objectOr, stringOr, textOf } from '../../../base/json.js';
import { unique } from '../../../base/lists.js';
import { countsOf, type Kept, keptOf, piecesOf, takeOne } from '../../../base/text-overlap.js';
import { echoedShare, readReply } from '../../../mcp/protocol/reply.js';
import type { Reply } from '../../../mcp/protocol/types.js';
import type { CallView } from '../../evidence/app-views.js';
import type { Delivery, Half } from './types.js';

interface Arrival extends Kept {
  half: 'text' | 'structured';
  source: string;
}

/** Less than this of a long text is a chance match with the app's own notice. */
const CHANCE_CHARS = 30;
const TELLING_CHARS = 200;
const OPENS_AS_ERROR = /^\W{0,3}(\w+ ){0,2}error\b/i;

function shareFound(words: string[], got: string): number {
  const available = countsOf(piecesOf(got));
  return words.filter((word) => takeOne(available, word)).length / words.length;
}

function arrivalsOf(reply: Reply, got: string): Arrival[] {
  const reading = readReply(reply);
  const error = reply.kind === 'error' ? objectOr(reply.error) : null;
  const text = error ? stringOr(error.message, '') : reading.text;
  const json = JSON.stringify(error ? error.data : reading.structured) ?? '';
  const arrivals: Arrival[] = text.trim() === '' ? [] : [{ half: 'text', source: text, ...keptOf(text, got) }];
  const words = piecesOf(json);
  const holdsNothing = leaves(error ? error.data : reading.structured).every(({ value }) => value === '');
  if (holdsNothing && arrivals.length === 0) return [];
  if (json === '' || json === 'null') return arrivals;
  // Apps write the object out again, some with its keys in another order.
  const isWhole = words.length === 0 ? got.trim() === json : shareFound(words, got) === 1;
  const partly = words.length === 0 ? { whole: false, chars: 0, firstLoss: 0 } : keptOf(json, got);
  const kept = isWhole ? { whole: true, chars: json.length, firstLoss: null } : partly;
  return [...arrivals, { half: 'structured', source: json, ...kept }];
}

/** Two halves may say the same. Then only a second copy, or the exact spelling of one, tells which arrived. */
function halfOf(arrived: Arrival[], got: string): Half | null {
  const [first, second] = arrived;
  if (!first || !second) return first?.half ?? null;
  if (first.whole && shareFound(piecesOf(`${first.source} ${second.source}`), got) === 1) return 'both';
  const opening = ({ source, whole }: Arrival): string => source.trim().slice(0, whole ? undefined : TELLING_CHARS);
  const [spelled, also] = arrived.filter((one) => got.includes(opening(one))).sort(longestFirst);
  if (spelled) return also && opening(also) === opening(spelled) ? 'either' : spelled.half;
  return 'either';
}

const longestFirst = (a: Arrival, b: Arrival): number => b.source.length - a.source.length;

function droppedBlocks(blocks: JsonObject[], { got, namesFile }: CallView): string[] {
  let media = got.media;
  const arrives = ({ type, uri, resource }: JsonObject): boolean => {
    if (type === 'resource_link') return keptOf(stringOr(uri, ''), got.text).whole;
    if (type === 'image' || type === 'audio') return media-- > 0;
    const { blob } = objectOr(resource);
    return typeof blob !== 'string' || got.text.includes(blob.slice(0, TELLING_CHARS)) || media-- > 0 || namesFile;
  };
  return unique(blocks.filter((block) => !arrives(block)).map(({ type }) => textOf(type)));
}

/** What became of a reply, found by comparing it with what the model was given. */
export function deliveryOf(view: CallView, reply: Reply): Delivery {
  const { got, namesFile } = view;
  const reading = readReply(reply);
  const { status, blocks } = reading;
  const halves = arrivalsOf(reply, got.text).sort(longestFirst);
  const dropped = droppedBlocks(blocks, view);
  const turnedToError = got.isError && status === 'ok';
  const whole = halves.filter((half) => half.whole);
  const partial = halves.filter(({ chars, source }) => chars >= Math.min(CHANCE_CHARS, source.length / 2));
  const isNotice =
    OPENS_AS_ERROR.test(got.text) &&
    status === 'ok' &&
    halves.length > partial.length &&
    partial.every(({ chars }) => chars < CHANCE_CHARS);
  const arrived = turnedToError || isNotice ? [] : whole.length > 0 ? whole : partial;
  const [main] = arrived;
  const sizes = {
    saved: namesFile,
    twoHalves: halves.length > 1,
    sentChars: (main ?? halves[0])?.source.length ?? 0,
    keptChars: main?.chars ?? 0,
  };
  if (!main) {
    const others = blocks.filter(({ type }) => type !== 'text' && !dropped.includes(textOf(type)));
    const hasOthers = others.some((block) => objectOr(block.resource).text === undefined);
    // With no text, the content is whole once its other blocks have arrived.
    if (hasOthers && dropped.length === 0 && reading.text.trim() === '' && !turnedToError) {
      const withheld = sizes.sentChars > CHANCE_CHARS && (echoedShare(reading) ?? 1) < 1 / 3 ? 'structured' : null;
      return {
        fate: 'whole',
        half: 'text',
        withheld,
        dropped,
        saved: namesFile,
        twoHalves: halves.length > 0,
        sentChars: 0,
        keptChars: 0,
      };
    }
    const isComplete = halves.length + dropped.length === 0;
    const isRefusal = turnedToError || (status === 'ok' && OPENS_AS_ERROR.test(got.text));
    const fate = isRefusal ? 'refused' : isComplete ? 'whole' : hasOthers ? 'truncated' : 'empty';
    return { fate, half: null, withheld: null, dropped, ...sizes };
  }

  const [largest] = halves;
  const isMissing =
    largest && !arrived.includes(largest) && largest.source.length > Math.max(CHANCE_CHARS, 2 * main.source.length);
  const isWithheld = isMissing && status === 'ok' && shareFound(piecesOf(largest.source), got.text) < 1 / 3;
  const half = halfOf(arrived, got.text);
  // A short half may arrive whole beside a long one that was cut.
  const cut = isMissing && largest.chars > CHANCE_CHARS + 2 * main.source.length ? largest : main.whole ? null : main;
  if (cut) {
    const cutSizes = { ...sizes, sentChars: cut.source.length, keptChars: cut.chars };
    const fate = namesFile ? 'spilled' : 'truncated';
    return { fate, half: cut === main ? half : 'both', withheld: null, dropped, ...cutSizes };
  }
  const fate = dropped.length > 0 ? 'truncated' : 'whole';
  return { fate, half, withheld: isWithheld ? largest.half : null, dropped, ...sizes };
}
