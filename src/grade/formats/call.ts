import { stringOr } from '../../base/json.js';
import { dim, type FormatOptions, Page } from '../../base/output/page.js';
import { formatNumber, plural, printableJson } from '../../base/text.js';
import { echoedShare, readReply } from '../../mcp/protocol/reply.js';
import type { CallResult } from '../explore/call-tool.js';

/** What `call` prints: how the call ended, then the reply. */
export function formatCall({ reply, ok, milliseconds, tokens }: CallResult, options: FormatOptions = {}): string {
  const page = new Page(options);
  const reading = readReply(reply);
  const { text, blocks, structured, status } = reading;
  const outcome = ok ? 'ok' : status === 'broken' ? 'failed' : reply.kind === 'result' ? 'isError' : 'error';
  page.line(
    { text: outcome, style: ok ? 'green' : 'red' },
    dim(`  ${formatNumber(milliseconds)} ms${status === 'broken' ? '' : `, ${plural(tokens, 'token')}`}`),
  );
  for (const line of text === '' ? [] : text.split(/\r?\n/)) page.line(line);
  for (const block of blocks.filter(({ type }) => type !== 'text'))
    page.line(dim(`[${block.type} ${stringOr(block.uri ?? block.mimeType, '')}]`));
  if (reply.kind === 'closed') for (const line of reply.stderr.slice(-12)) page.line(dim('  | '), line);
  if (structured !== undefined) {
    const repeated = echoedShare(reading) === 1;
    page.line(
      dim('structuredContent: '),
      repeated ? dim('the same values (--json shows it)') : printableJson(structured),
    );
  } else if (reply.kind === 'result' && blocks.length === 0) page.line(dim('result: '), printableJson(reply.result));
  return page.toString();
}
