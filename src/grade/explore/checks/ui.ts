import { arrayOr, type Json, type JsonObject, objectOr, stringOr, textOf } from '../../../base/json.js';
import { groupBy, unique } from '../../../base/lists.js';
import { excerpt, listOf } from '../../../base/text.js';
import { APP_MIME_TYPE, uiOf, uiResourceOf } from '../../../mcp/protocol/extensions.js';
import { resultOf } from '../../../mcp/protocol/reply.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, shown, unknown } from './core/define.js';
import { fetchOne, sampleOf } from './core/fetch-one.js';

export const uiCheck = defineCheck({
  name: 'ui',
  order: 40,
  run: checkPages,
  rules: [
    {
      id: 'ui-resource-broken',
      severity: 'error',
      summary:
        'The page that a tool names for MCP Apps cannot be read, holds a credential, or is not HTML of the right type under `ui://`. A script or a style from an origin that the page does not declare is a warning, since apps block it.',
      fix: `Serve it under ui:// as ${APP_MIME_TYPE}, and list each origin that it loads from in _meta.ui.csp.resourceDomains.`,
    },
  ],
});
type Found = Outcome<'ui-resource-broken'>;

const SAMPLE = 20;
const LOADED =
  /<(?:script|link(?=[^<>]{0,600}?\brel=["']?(?:stylesheet|(?:module)?preload)))\b[^<>]{0,300}?\b(?:src|href)=["'](https?:\/\/[^/"'\s]+)/gi;

function undeclaredOrigins(html: string, holders: (Json | undefined)[]): string[] {
  const declared = holders.flatMap((holder) => arrayOr(objectOr(uiOf(holder).csp).resourceDomains)).map(textOf);
  const covers = (origin: string, entry: string): boolean =>
    entry.includes('*')
      ? origin.endsWith(entry.split('*').at(-1) ?? '')
      : entry.includes(origin.replace(/^https?:\/\//, ''));
  const origins = unique([...html.matchAll(LOADED)].map(([, origin = '']) => origin));
  return origins.filter((origin) => !declared.some((entry) => covers(origin, entry)));
}

async function checkPage(context: CheckContext, uri: string, tool: JsonObject): Promise<Found> {
  const subject = { kind: 'resource' as const, name: uri };
  const title = `The page ${excerpt(uri, 100)} of ${excerpt(textOf(tool.name), 60)}`;
  const broken = (what: string, seen: string, severity?: 'warning' | 'note'): Found =>
    fail('ui-resource-broken', `${title} ${what}.`, excerpt(seen), { subject, severity });
  if (!uri.startsWith('ui://')) return broken('is not under ui://', uri);
  const { reply, state, fault, leak } = await fetchOne(context, 'resources/read', { uri });
  if (state === 'outside') return unknown(`${title} was not read: ${shown(context.connection, reply)}`, subject);
  if (state !== 'ok') return broken(fault ? `comes as ${fault}` : 'cannot be read', shown(context.connection, reply));
  if (leak) return broken(`holds ${leak}`, leak);
  const page = objectOr(arrayOr(resultOf(reply).contents)[0]);
  if (stringOr(page.mimeType, '').replaceAll(' ', '') !== APP_MIME_TYPE)
    return broken('has another type', `mimeType: ${textOf(page.mimeType ?? null)}`);
  const html = stringOr(page.text, null) ?? Buffer.from(textOf(page.blob), 'base64').toString();
  if (!/<[a-z]/i.test(html)) return broken('holds no HTML', shown(context.connection, reply));
  const origins = undeclaredOrigins(html, [page, context.listing.resources?.find((one) => objectOr(one).uri === uri)]);
  if (origins.length > 0) return broken('loads from an origin that it does not declare', listOf(origins), 'warning');
  return /<!doctype html|<html/i.test(html)
    ? pass(`${title} was read.`, subject)
    : broken('is no whole HTML document', 'it has no doctype', 'note');
}

async function checkPages(context: CheckContext): Promise<Found[]> {
  const { listing, connection } = context;
  const tools = [...listing.tools, ...(listing.uiTools ?? [])].map(objectOr);
  const odd = tools.flatMap((tool) => arrayOr(uiOf(tool).visibility)).find((one) => one !== 'model' && one !== 'app');
  if (odd !== undefined) connection.watch.note('harmless', 'gives a tool a visibility other than model or app', odd);
  const outcomes: Found[] = [];
  for (const [uri, [tool]] of sampleOf([...groupBy(tools, uiResourceOf)], SAMPLE))
    if (uri !== null) outcomes.push(await checkPage(context, uri, tool));
  return outcomes;
}
