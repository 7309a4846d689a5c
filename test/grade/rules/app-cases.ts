import { unmeasured } from '../../../src/apps/view.js';
import { evidenceOfListing } from '../../../src/grade/evidence/builders.js';
import { integer, object, string, tool } from '../../support/fixtures.js';

const numbered = (count, word = 'row') => Array.from({ length: count }, (_, n) => `${word} number ${n}`).join('\n');
const text = (value) => ({ content: [{ type: 'text', text: value }] });
const SCHEMA = object({ size: integer({ maximum: 50 }), kind: string({ enum: ['old', 'new'] }) });
const ITEMS = tool('list_items', { inputSchema: SCHEMA });
const INSTRUCTIONS = numbered(20, 'rule');
const ROWS = numbered(2000);

/** Evidence of one app that passed everything on, but for what `change` says. A `result` of `null` never reached the server. */
export function appEvidence({
  seen = {},
  result = text('Two items are in stock.'),
  got,
  namesFile = false,
  ...change
}) {
  const tools = [ITEMS, tool('get_total')];
  const listing = {
    protocolVersion: null,
    serverInfo: { name: 'shop' },
    capabilities: null,
    instructions: INSTRUCTIONS,
    tools,
  };
  const reply = { kind: 'result', result: result ?? text('Fine.') };
  const call = {
    tool: ITEMS.name,
    purpose: 'default',
    arguments: {},
    valid: true,
    inputs: [],
    varied: null,
    reply,
    milliseconds: 1,
    leaks: [],
  };
  const views = tools.map(({ name, description, inputSchema }, index) => {
    const own = index === 0 ? seen : change.lostAll ? null : {};
    return {
      name,
      description,
      inputSchema,
      seen: own && { name: `shop_${name}`, description, schema: inputSchema, ...own },
    };
  });
  const delivered = { text: got ?? reply.result.content[0].text, media: 0, isError: false };
  const calls = seen ? [{ call: 0, reply: result && reply, got: delivered, namesFile }] : [];
  const view = {
    ...unmeasured('opencode', '1.0.0'),
    exposure: 'upfront',
    upFrontTokens: 100,
    tools: views,
    calls,
    ...change,
  };
  return { ...evidenceOfListing(listing, ['shop.json']), calls: [call], apps: [view] };
}

const instructions = (upFront, onLookUp) => ({ instructions: { sent: INSTRUCTIONS.length, upFront, onLookUp } });
const withInputs = (properties) => ({ seen: { schema: object({ ...SCHEMA.properties, ...properties }) } });
const declared = (type) => ({
  seen: {
    schema: null,
    description: `${ITEMS.description}\n{\n// A value for the test. maximum: 50\nsize?: number;\nkind?: ${type} }`,
  },
});

export const APP_CASES = {
  'app-tool-lost': {
    faulty: [[{ seen: null }, { tools: ['list_items'], clients: ['OpenCode'] }]],
    correct: [{}, { tools: null }],
  },
  'app-server-lost': {
    faulty: [
      [
        { seen: null, lostAll: true },
        { tools: [], severity: 'error' },
      ],
    ],
    correct: [{ tools: null }],
  },
  'app-description-cut': {
    faulty: [
      [{ seen: { description: 'Returns the stored list items… [truncated]' } }, { evidence: /entries, newest first/ }],
    ],
    correct: [{ seen: { description: `[shop] ${ITEMS.description} Call it as shop_list_items.` } }],
  },
  'app-instructions-cut': {
    faulty: [
      [instructions(100, 100), { severity: 'warning' }],
      [instructions(100, INSTRUCTIONS.length), { severity: 'note' }],
    ],
    correct: [instructions(INSTRUCTIONS.length, INSTRUCTIONS.length), instructions(0, INSTRUCTIONS.length)],
  },
  'app-schema-changed': {
    faulty: [
      [
        { seen: { schema: object({ kind: SCHEMA.properties.kind }) } },
        { severity: 'warning', message: /loses the input size/ },
      ],
      [withInputs({ size: { type: 'integer', maximum: 50 } }), { message: /description of size/ }],
      [withInputs({ size: integer() }), { severity: 'note', message: /maximum from size/ }],
      [declared('string'), { message: /choices of kind/ }],
      [
        { seen: { schema: null, description: `${ITEMS.description} Has a size and a kind. (args: unknown)` } },
        { message: /input size and kind/ },
      ],
    ],
    correct: [withInputs({ added: string() }), declared('"old" | "new"')],
  },
  'app-result-cut': {
    faulty: [
      [{ result: text(ROWS), got: `${ROWS.slice(0, 900)}…cut…${ROWS.slice(-900)}` }, { evidence: /^truncated/ }],
      [{ result: text(ROWS), got: `${ROWS.slice(0, 900)} Saved to a file`, namesFile: true }, { evidence: /^spilled/ }],
      [
        { result: text('same line again\n'.repeat(900)), got: 'same line again\n'.repeat(450) },
        { evidence: /^truncated/ },
      ],
      [
        { result: { content: [...text('Here.').content, { type: 'image', data: 'AA==', mimeType: 'image/png' }] } },
        { message: /image blocks/ },
      ],
      [
        {
          result: { ...text('Found the rows.'), structuredContent: { rows: ROWS } },
          got: `Found the rows. ${ROWS.slice(0, 20_000)}…`,
        },
        { evidence: /^truncated/ },
      ],
    ],
    correct: [
      { result: text(ROWS), got: JSON.stringify(JSON.stringify(text(ROWS))) },
      { result: text('Output truncated by the shop.') },
    ],
  },
  'app-result-lost': {
    faulty: [
      [
        { result: text(ROWS), got: 'Error: too large. Saved to a file', namesFile: true },
        { evidence: /^refused/, severity: 'error' },
      ],
      [{ result: { content: [], structuredContent: { total: 2 } }, got: '' }, { evidence: /^empty/ }],
      [
        { result: { ...text('ok'), structuredContent: { rows: ROWS } }, got: 'Error: it exceeds the allowed tokens' },
        { evidence: /^refused/ },
      ],
      [
        { result: { ...text('[1, 2]'), structuredContent: [1, 2] }, got: 'MCP error: expected a record' },
        { fix: /an object/ },
      ],
    ],
    correct: [
      { result: { content: [] }, got: '(no output)' },
      { result: { ...text(''), structuredContent: { content: '' } } },
      { result: { content: [], structuredContent: { a: 1, b: 2 } }, got: '{"b":2,"a":1}' },
    ],
  },
  'app-result-half': {
    faulty: [
      [
        { result: { ...text('Found some.'), structuredContent: { rows: numbered(9) } } },
        { message: /its structuredContent/ },
      ],
    ],
    correct: [{ result: { ...text(numbered(9)), structuredContent: { rows: numbered(9), total: 9 } } }],
  },
  'app-upfront-cost': {
    faulty: [[{ upFrontTokens: 10_001 }, { evidence: '10,001 tokens' }]],
    correct: [{ upFrontTokens: 10_000 }, { upFrontTokens: null }],
  },
  'app-call-rejected': {
    faulty: [[{ result: null, got: 'No schema with that key' }, { evidence: /No schema/ }]],
    correct: [{}],
  },
};
