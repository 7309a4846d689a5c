import { arrayOr, objectOr, stringOr } from '../../../base/json.js';
import { excerpt, formatNumber } from '../../../base/text.js';
import { countTokens } from '../../../base/tokens/tokenizer.js';
import { INVALID_PARAMS, RESOURCE_NOT_FOUND } from '../../../mcp/protocol/error-codes.js';
import { asToolReply, errorOf, readReply, resultOf } from '../../../mcp/protocol/reply.js';
import { says } from '../../infer/replies/error-words.js';
import { withoutChanging } from '../../suite/steady.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, shown, unknown } from './core/define.js';
import { fetchOne, sampleOf } from './core/fetch-one.js';
import type { Source } from './core/values.js';
import { valuesFor } from './core/values.js';

export const resourcesCheck = defineCheck({
  name: 'resources',
  order: 10,
  run: checkResources,
  rules: [
    {
      id: 'resource-unreadable',
      severity: 'error',
      summary:
        'A listed resource cannot be read, or comes in a form that the official client refuses. A template that fails with values that the server offered gets a warning.',
      fix: 'Answer resources/read for each URI that you list, with contents: [{ uri, mimeType, text or blob }].',
    },
    {
      id: 'resource-too-large',
      severity: 'warning',
      summary:
        'A resource has more than 25,000 tokens of text. A client cannot ask for a part of it. One under a generated ID, such as an export, gets a note.',
      fix: 'Split it, or offer a template that takes a range.',
    },
    {
      id: 'resource-secret',
      severity: 'error',
      summary: 'A resource holds a credential that the server was given.',
      fix: 'Leave credentials out of what you serve.',
    },
  ],
});
type Found = Outcome<'resource-unreadable' | 'resource-too-large' | 'resource-secret'>;

const SAMPLE = 5;
const MAX_TOKENS = 25_000;
const EXPRESSION = /\{([+#./;?&]?)([^}]*)\}/g;

/** `source` says how sure it is that the address exists. */
async function read(context: CheckContext, uri: string, source: 'listed' | Source, name = uri): Promise<Found> {
  const { connection } = context;
  const [subject, title] = [
    { kind: 'resource' as const, name },
    `The resource ${excerpt(connection.secrets.mask(uri), 120)}`,
  ];
  const { reply, state, fault, leak } = await fetchOne(context, 'resources/read', { uri });
  const seen = (): string => shown(connection, reply);
  if (state === 'malformed') return fail('resource-unreadable', `${title} comes as ${fault}.`, seen(), { subject });
  // A value that a tool gave may be of another kind, so only a sign of a bug counts against it.
  const isFair = source === 'guessed' || (source === 'learned' && !says(readReply(reply).text, 'bug'));
  if (state === 'outside' || (state === 'failed' && isFair && reply.kind !== 'closed'))
    return unknown(`${title} was not read: ${seen()}`, subject);
  if (state === 'failed')
    return fail('resource-unreadable', `${title} cannot be read.`, seen(), {
      subject,
      severity: source === 'listed' || reply.kind === 'closed' ? 'error' : 'warning',
    });
  if (arrayOr(resultOf(reply).contents).length === 0) return unknown(`${title} came with no contents.`, subject);
  if (leak) return fail('resource-secret', `${title} holds ${leak}.`, leak, { subject });
  if (source === 'guessed') return unknown(`${title} was answered, but its values were made up.`, subject);
  const { text } = readReply(asToolReply(reply));
  // A page is shown to the user, and never to a model.
  const tokens = text.length > MAX_TOKENS && !uri.startsWith('ui://') ? countTokens(text) : 0;
  return tokens > MAX_TOKENS
    ? fail(
        'resource-too-large',
        `${title} has ${formatNumber(tokens)} tokens.`,
        `the limit is ${formatNumber(MAX_TOKENS)}`,
        { subject, severity: withoutChanging(uri) === uri ? undefined : 'note' },
      )
    : pass(`${title} was read.`, subject);
}

async function readTemplate(context: CheckContext, template: string): Promise<Found> {
  // The variables of a query are optional.
  const namesIn = (operator: string, list: string): string[] =>
    /[?&;#]/.test(operator) ? [] : list.split(',').map((one) => one.replace(/[*:].*/, ''));
  const variables = [...template.matchAll(EXPRESSION)].flatMap(([, operator = '', list = '']) =>
    namesIn(operator, list),
  );
  const thing = /(\w+)\W*\{/.exec(template)?.[1] ?? 'resource';
  const owner = { name: thing, ref: { type: 'ref/resource', uri: template } };
  const { values, source } = await valuesFor(
    context,
    owner,
    variables.map((name) => ({ name })),
  );
  const uri = template.replace(EXPRESSION, (_, operator: string, list: string) =>
    namesIn(operator, list)
      .map((name) => (operator === '+' ? encodeURI : encodeURIComponent)(Buffer.from(values[name] ?? '').toString()))
      .map((value) => (/[./]/.test(operator) ? operator + value : value))
      .join(/[./]/.test(operator) ? '' : ','),
  );
  return read(context, uri, source, template);
}

async function checkResources(context: CheckContext): Promise<Found[]> {
  const { listing, connection, caller } = context;
  if (!objectOr(listing.capabilities).resources) return [];
  const field = (entries: typeof listing.resources, key: string): string[] =>
    arrayOr(entries).flatMap((entry) => stringOr(objectOr(entry)[key], null) ?? []);
  const uris = field(listing.resources, 'uri');
  const invalid = uris.find((uri) => !/^[a-z][a-z\d+.-]*:[^\s<>"{}]*$/i.test(uri));
  if (invalid) connection.watch.note('harmless', 'lists a resource whose address is no URI', invalid);
  const outcomes: Found[] = [];
  for (const uri of sampleOf(uris, SAMPLE)) {
    const outcome = await read(context, uri, 'listed');
    // The tools may have removed it since it was listed.
    const now = outcome.verdict === 'fail' ? await caller.ask('resources/list', {}) : null;
    const isGone = now && !now.nextCursor && !field(arrayOr(now.resources), 'uri').includes(uri);
    if (!isGone) outcomes.push(outcome);
  }
  for (const template of sampleOf(field(listing.resourceTemplates, 'uriTemplate'), SAMPLE))
    outcomes.push(await readTemplate(context, template));
  if (outcomes.length === 0) return [];

  const missing = await caller.request('resources/read', { uri: 'mcp-assay://no-such-resource' });
  if (missing.kind === 'closed')
    return [
      ...outcomes,
      fail(
        'resource-unreadable',
        'The server ends when it is asked for a resource that it lacks.',
        shown(connection, missing),
      ),
    ];
  if (missing.kind === 'result')
    connection.watch.note('harmless', 'answers for a resource that it lacks with no error', missing.result);
  else if (connection.stateless && ![INVALID_PARAMS, RESOURCE_NOT_FOUND].some((code) => code === errorOf(missing).code))
    connection.watch.note(
      'harmless',
      'refuses a resource that it lacks with another code than -32602',
      errorOf(missing),
    );
  return outcomes;
}
