import { integer, object, string, tool } from '../../support/fixtures.js';
import { CHECK_CASES } from './check-cases.js';

const byId = object({ id: string() }, ['id']);
const byQuery = object({ query: string() }, ['query']);
const plain = [tool('list_hives'), tool('list_bees')];
const one = (overrides, name = 'get_invoice') => [tool(name, overrides)];
const invoices = tool('list_invoices', { run: () => json({ invoices: [{ id: 'inv-7', total: 3 }] }) });
const grams = { ...object({ grams: { type: 'number' } }, ['grams']), additionalProperties: false };
const formats = object({ format: string({ enum: ['csv', 'pdf'] }) }, ['format']);
const TOKEN = { env: { SHOP_TOKEN: 'tok-4f9a8b7c6d5e' } };

/**
 * For each rule that needs a live server: faulty servers with what the finding must say, and correct twins.
 * A server is an array of tools, or a spec for the scripted server. Its `env` goes to the target.
 */
export const SERVER_CASES = {
  ...CHECK_CASES,
  'ordinary-value-refused': {
    faulty: [
      [
        one(
          {
            inputSchema: byQuery,
            run: ({ query }) =>
              query.includes("'") ? refuse('near "Neil": syntax error') : text(`- ${query.length} memos`),
          },
          'search_memos',
        ),
        { severity: 'error', message: /O'Neil/ },
      ],
      [
        one(
          {
            inputSchema: byQuery,
            run: ({ query }) =>
              query.includes('(')
                ? refuse('Invalid regular expression: Nothing to repeat')
                : text(`- ${query.length} memos`),
          },
          'search_memos',
        ),
        { path: 'query' },
      ],
    ],
    correct: [
      one(
        {
          inputSchema: byQuery,
          run: ({ query }) =>
            /[^\w ]/.test(query) ? refuse('query must hold only letters') : text(`- ${query.length} memos`),
        },
        'search_memos',
      ),
      one(
        {
          inputSchema: object({ query: string({ description: 'A regular expression.' }) }, ['query']),
          run: ({ query }) =>
            query.includes('(') ? refuse('Invalid regular expression') : text(`- ${query.length} memos`),
        },
        'search_memos',
      ),
    ],
  },
  'null-refused': {
    faulty: [
      [
        ['ants', 'bees'].map((name) => tool(`list_${name}`, { inputSchema: object({ hill: string() }) })),
        { severity: 'note', tools: ['list_ants'] },
      ],
    ],
    correct: [
      one({
        inputSchema: object({ hill: string({ type: ['string', 'null'] }) }),
        unchecked: true,
        run: ({ hill }) => (hill?.unexpected ? refuse('hill must be text') : text('done')),
      }),
      one({
        inputSchema: object({ hill: string() }),
        unchecked: true,
        run: ({ hill }) => (hill?.unexpected ? refuse('hill must be text') : text('done')),
      }),
    ],
  },
  'result-placeholder': {
    faulty: [
      [one({ run: () => text(String([{}, {}])) }), { severity: 'error', evidence: /object Object/ }],
      [
        one({ run: () => json({ id: 1, total: String(Promise.resolve()) }) }),
        { severity: 'error', evidence: /Promise/ },
      ],
      [one({ run: () => text('<coroutine object get_invoice at 0x7f3a>') }), { severity: 'error' }],
      [
        one({ run: () => text('Invoice 7\nCustomer: undefined\nTotal: 3') }),
        { severity: 'warning', evidence: /Customer/ },
      ],
    ],
    correct: [
      one({ run: () => json({ id: 1, title: 'The page shows [object Object] for the total' }) }),
      one({ run: () => text('Invoice 7\n```\nvalue: undefined\n```') }),
      one({ run: () => text('Invoice 7\nNote: the rate is undefined for exports') }),
    ],
  },
  'result-null-list': {
    faulty: [
      [
        one(
          { inputSchema: byQuery, run: ({ query }) => json({ memos: query === 'a' ? [{ id: 1 }] : null }) },
          'search_memos',
        ),
        { severity: 'warning', path: 'memos' },
      ],
      [one({ run: () => text('null') }, 'list_memos'), { severity: 'warning' }],
      [one({ run: () => ({ content: [] }) }, 'list_memos'), { severity: 'note' }],
    ],
    correct: [
      one(
        { inputSchema: byQuery, run: ({ query }) => json({ memos: query === 'a' ? [{ id: 1 }] : [], next: null }) },
        'search_memos',
      ),
    ],
  },
  'id-too-large': {
    faulty: [
      [
        [
          tool('list_invoices', { run: () => text('[{"id":811402937561204737}]') }),
          ...one({ inputSchema: object({ id: integer() }, ['id']), run: () => refuse('Not found') }),
        ],
        { severity: 'error', tools: ['list_invoices'] },
      ],
    ],
    correct: [
      [tool('list_invoices', { run: () => json([{ id: '811402937561204737', nanoseconds: 2 ** 60 }]) })],
      [
        tool('list_invoices', { run: () => text('[{"id":811402937561204737}]') }),
        ...one({ inputSchema: byId, run: () => refuse('Not found') }),
      ],
    ],
  },
  'advice-unknown-tool': {
    faulty: [
      [
        one({ inputSchema: byId, run: () => refuse('Invoice not found. Use list_invoices to see the IDs.') }),
        { severity: 'warning', message: /list_invoices/ },
      ],
      [one({ run: () => json({ total: 3, hint: 'Call `get_lines` for more.' }) }), { message: /get_lines/ }],
    ],
    correct: [
      [
        invoices,
        ...one({
          inputSchema: byId,
          run: ({ id }) => (id === 'inv-7' ? text('3 euros') : refuse('Not found. Use list_invoices to see the IDs.')),
        }),
      ],
      one({ run: () => json({ notes: [{ message: 'Use get_lines here' }] }) }),
      one({ inputSchema: byId, run: () => refuse('Not found. Use snake_case, and see pg_stat_activity.') }),
    ],
  },
  'miss-as-success': {
    faulty: [
      [
        [
          invoices,
          ...one({ inputSchema: byId, run: ({ id }) => text(id === 'inv-7' ? '3 euros' : `Invoice ${id} not found`) }),
        ],
        { severity: 'note', message: /isError/ },
      ],
      [
        one({ inputSchema: object({ table: string() }, ['table']), run: () => json({ columns: [] }) }, 'list_columns'),
        { message: /table that does not exist/ },
      ],
    ],
    correct: [
      one({ inputSchema: object({ table: string() }, ['table']), run: () => refuse('No such table') }, 'list_columns'),
    ],
  },
  'stdout-noise': {
    faulty: [
      [
        { tools: plain, onStart: () => console.log('kiln ready') },
        { severity: 'error', message: /kiln ready/ },
      ],
      [{ tools: plain, onStart: () => console.log('{"level":"info"}') }, { evidence: /level/ }],
      [{ tools: plain, onStart: () => process.stdout.write('loading...') }, { evidence: '"loading..."' }],
    ],
    correct: [
      { tools: plain, onStart: () => console.error('kiln ready') },
      { tools: plain, onStart: () => send({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' }) },
    ],
  },
  'cursor-stuck': {
    faulty: [
      [
        { tools: plain, list: (_, tools) => ({ tools, nextCursor: 'more' }) },
        { severity: 'error', evidence: /more/ },
      ],
    ],
    correct: [plain],
  },
  'listing-paged': {
    faulty: [
      [
        {
          tools: plain,
          list: ({ cursor }, tools) =>
            cursor === '' ? { tools: tools.slice(1) } : { tools: tools.slice(0, 1), nextCursor: '' },
        },
        { severity: 'warning', clients: ['Codex'] },
      ],
    ],
    correct: [plain],
  },
  'listing-order-unstable': {
    faulty: [[{ tools: plain, list: (_, tools) => ({ tools: tools.reverse() }) }, { severity: 'warning' }]],
    correct: [plain],
  },
  'discover-unanswered': {
    faulty: [
      [
        { tools: plain, intercept: ({ method }) => method === 'server/discover' },
        { severity: 'warning', message: /never answers/ },
      ],
      [
        { tools: plain, intercept: ({ method }) => method === 'server/discover' && process.exit(1) },
        { severity: 'warning', message: /ends when/ },
      ],
    ],
    correct: [{ tools: plain, onStart: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500) }],
  },
  'never-exits': {
    faulty: [[{ tools: plain, onStart: () => setInterval(() => {}, 1000) }, { severity: 'warning' }]],
    correct: [
      { tools: plain, onStart: () => setInterval(() => {}, 1000) && process.stdin.on('end', () => process.exit()) },
      { tools: plain, onStart: () => process.stdin.on('end', () => setTimeout(() => {}, 3000)) },
    ],
  },
  'tools-capability-missing': {
    faulty: [[{ tools: plain, greeting: { capabilities: {} } }, { severity: 'error' }]],
    correct: [plain],
  },
  'handshake-malformed': {
    faulty: [
      [{ tools: plain, greeting: { protocolVersion: '2025-01-01' } }, { evidence: /2025-01-01/ }],
      [
        { tools: plain, greeting: { serverInfo: { name: 'hives' } } },
        { severity: 'error', path: 'serverInfo' },
      ],
      [{ tools: plain, greeting: { protocolVersion: '1.0' } }, { path: 'protocolVersion' }],
    ],
    correct: [{ tools: plain, greeting: { protocolVersion: '2024-11-05' } }],
  },
  'message-malformed': {
    faulty: [
      [
        {
          tools: plain,
          intercept: ({ id, params }) =>
            params.name === 'list_bees' &&
            process.stdout.write(`{"jsonrpc": "2.0", "id": ${id}, "result": {"content": [], "_meta": {"n": NaN}}}\n`),
        },
        { message: /NaN/ },
      ],
      [
        {
          tools: plain,
          intercept: ({ id, params }) =>
            params.name?.startsWith('mcp_assay') &&
            send({ jsonrpc: '2.0', id, error: { code: 'E1', message: 'Unknown tool' } }),
        },
        { severity: 'error', message: /whole-number code/ },
      ],
    ],
    // Its own request has the id of one of ours.
    correct: [{ tools: plain, intercept: ({ id }) => !send({ jsonrpc: '2.0', id, method: 'ping' }) }],
  },
  'call-failed': {
    faulty: [
      [
        one({ run: () => refuse('export failed: storage backend not configured') }),
        { severity: 'error', evidence: /storage backend/ },
      ],
      [one({ inputSchema: byQuery, run: () => refuse('Internal error') }), { severity: 'error' }],
      [one({ run: () => text("Error: Cannot read properties of undefined (reading 'map')") }), { severity: 'error' }],
      [one({ run: () => json({ success: false, error: 'no such table: rooms' }) }), { severity: 'error' }],
      [one({ run: () => refuse('Kaputt.') }), { severity: 'warning' }],
      [
        one({ inputSchema: byId, run: () => refuse("Cannot read properties of undefined (reading 'total')") }),
        { severity: 'error' },
      ],
    ],
    correct: [
      one({ run: () => refuse('Bitte zuerst anmelden.') }),
      one({ inputSchema: byId, run: () => refuse('Rechnung nicht gefunden') }),
      one({ inputSchema: byQuery, run: () => refuse('Search failed: syntax error near "a"') }),
      one({ run: () => refuse('fetch failed: getaddrinfo ENOTFOUND api.example.invalid') }),
      one({ run: () => refuse('No active session. Call open_session first.') }),
      one({ run: () => refuse('Error executing tool get_invoice: Nothing is open right now.') }),
      one({ run: () => refuse('This feature is only available on the Pro plan.') }),
      one({
        inputSchema: object({ id: string(), url: string() }),
        run: ({ id, url }) => (id || url ? text('paid') : refuse('Give an id or a url.')),
      }),
    ],
  },
  'call-timeout': {
    faulty: [
      [one({ run: () => undefined }), { severity: 'error', message: /3 s/, reproduce: /--timeout 3$/ }, { timeout: 3 }],
    ],
    correct: [
      one({
        inputSchema: object({ duration: integer({ default: 600 }) }),
        run: ({ duration = 600 }) => new Promise((done) => setTimeout(done, duration * 100, text('ok'))),
      }),
    ],
  },
  'crash-on-valid-input': {
    faulty: [[one({ run: () => null.total }), { severity: 'error', evidence: /TypeError/ }]],
    correct: [one({ run: () => text('paid') })],
  },
  'crash-on-bad-input': {
    faulty: [
      [
        one({ inputSchema: byQuery, unchecked: true, run: ({ query }) => text(query.toLowerCase()) }),
        { severity: 'error', tools: ['get_invoice'] },
      ],
    ],
    correct: [one({ inputSchema: byQuery, run: ({ query }) => text(query.toLowerCase()) })],
  },
  'crash-after-call': {
    faulty: [
      [
        [
          tool('list_hives'),
          tool('list_bees', { run: (_, { calls }) => (calls.includes('list_hives') ? process.exit(9) : text('none')) }),
        ],
        { tools: [], message: /list_hives/ },
      ],
    ],
    correct: [plain],
  },
  'message-flood': {
    faulty: [
      [
        one({
          run: () => void process.stdout.write('{"jsonrpc":"2.0","method":"notifications/message"}\n'.repeat(60_000)),
        }),
        { severity: 'error', evidence: /50,000 notifications/ },
      ],
    ],
    correct: [one({ run: () => send({ jsonrpc: '2.0', method: 'notifications/message' }) && text('paid') })],
  },
  'client-feature-assumed': {
    faulty: [
      [
        one({
          run: () =>
            send({
              jsonrpc: '2.0',
              id: 'q',
              method: 'elicitation/create',
              params: { message: 'Which?', requestedSchema: {} },
            }) && refuse('Method not found'),
        }),
        { severity: 'warning', message: /elicitation\/create/ },
      ],
    ],
    correct: [
      one({ run: () => send({ jsonrpc: '2.0', id: 'q', method: 'roots/list' }) && text('paid') }),
      one({
        inputSchema: byId,
        run: () => send({ jsonrpc: '2.0', id: 'q', method: 'roots/list' }) && refuse('No such invoice'),
      }),
    ],
  },
  'listed-id-refused': {
    faulty: [
      [
        [
          tool('list_users', { run: () => text('1. Ada (ID: u_17)') }),
          tool('get_user', { inputSchema: byId, run: () => refuse('User not found') }),
        ],
        { reproduce: /u_17/ },
      ],
      [
        [invoices, tool('get_invoice', { inputSchema: byId, run: () => refuse('Invoice not found') })],
        { severity: 'error', reproduce: /inv-7/ },
      ],
    ],
    correct: [
      [
        invoices,
        tool('get_invoice', {
          inputSchema: byId,
          run: ({ id }) => (id === 'inv-7' ? text('paid') : refuse('Invoice not found')),
        }),
      ],
      [invoices, tool('get_customer', { inputSchema: byId, run: () => refuse('Customer not found') })],
      [
        invoices,
        tool('get_invoice_scan', {
          inputSchema: object({ invoice_id: string() }, ['invoice_id']),
          run: () => refuse('Scan not found'),
        }),
      ],
    ],
  },
  'optional-input-required': {
    faulty: [
      [
        one({
          inputSchema: object({ year: integer(), tag: string() }),
          run: ({ year }) => (year ? text('paid') : refuse('year is required')),
        }),
        { severity: 'warning', path: 'year' },
      ],
    ],
    correct: [
      one({
        inputSchema: object({ id: string(), url: string() }),
        run: ({ id, url }) => (id || url ? text('paid') : refuse('Either id or url is required')),
      }),
      // Our made-up URL is refused, so only the ID is seen to work.
      one({
        inputSchema: object({ id: string(), url: string() }),
        run: ({ id, url }) =>
          id ? text('paid') : refuse(url ? 'Keine Rechnung unter dieser Adresse.' : 'Ohne id geht es nicht.'),
      }),
      one({
        inputSchema: object({ tag: string() }),
        run: ({ tag }) => (tag ? text('paid') : refuse('Specify a tag or call select_tag first.')),
      }),
    ],
  },
  'declared-value-refused': {
    faulty: [
      [
        one({
          inputSchema: formats,
          run: ({ format }) => (format === 'csv' ? text('a,b') : refuse('Unsupported format')),
        }),
        { severity: 'warning', message: /"pdf"/ },
      ],
      [
        one({
          inputSchema: formats,
          run: ({ format }) =>
            format === 'csv' ? text('a,b') : refuse('Command failed: --format pdf is not available'),
        }),
        { message: /"pdf"/ },
      ],
      [
        one({
          inputSchema: formats,
          run: ({ format }) => (format === 'pdf' ? text('%PDF') : refuse('どうにもならない')),
        }),
        { message: /"csv"/ },
      ],
    ],
    correct: [
      one({
        inputSchema: formats,
        run: ({ format }) => (format === 'csv' ? text('a,b') : refuse('wkhtmltopdf is not installed')),
      }),
      one({
        inputSchema: { ...formats, properties: { ...formats.properties, paper: string() } },
        run: ({ format }) => (format === 'csv' ? text('a,b') : refuse('Invalid: pdf needs paper')),
      }),
    ],
  },
  'invalid-input-accepted': {
    faulty: [
      [one({ inputSchema: byQuery, unchecked: true }), { severity: 'warning' }],
      [
        one({ inputSchema: byQuery, unchecked: true, run: () => refuse('getaddrinfo EAI_AGAIN charts.invalid') }),
        { message: /goes to the network/ },
      ],
    ],
    correct: [
      one({ inputSchema: byQuery, run: () => refuse('getaddrinfo EAI_AGAIN charts.invalid') }),
      one({ inputSchema: byQuery, unchecked: true, run: () => refuse('Rate limit exceeded') }),
      one({
        inputSchema: object({ level: string({ default: 'low' }) }, ['level']),
        unchecked: true,
        run: ({ level = 'low' }) => (typeof level === 'string' ? text('calm') : refuse('level must be text')),
      }),
      // It turns 5 into "5", which is no fault.
      one({
        inputSchema: byQuery,
        unchecked: true,
        run: ({ query }) => (['string', 'number'].includes(typeof query) ? text('ok') : refuse('query must be text')),
      }),
    ],
  },
  'unknown-tool-accepted': {
    faulty: [
      [
        { tools: plain, unknownTool: () => text('done') },
        { severity: 'error', tools: [] },
      ],
    ],
    correct: [plain, { tools: plain, unknownTool: () => refuse('Tool not found') }],
  },
  'failure-as-success': {
    faulty: [
      [one({ inputSchema: byId, run: () => json({ ok: false, error: 'no such invoice' }) }), { severity: 'error' }],
      [one({ inputSchema: byQuery, onInvalid: (fault) => text(`Error: ${fault}`) }), { severity: 'error' }],
      [one({ inputSchema: byId, run: () => text('❌ Invoice not found') }), { severity: 'error' }],
      [one({ run: () => text('Unable to load invoices: the ledger refused the connection.') }), { severity: 'error' }],
      [one({ run: () => json({ error: 'fetch failed' }) }), { severity: 'error' }],
      [one({ run: () => text('错误：无法连接到数据库') }), { severity: 'error' }],
      [one({ inputSchema: byId, run: ({ id }) => text(`Here is invoice ${id}: undefined.`) }), { severity: 'error' }],
      [
        one(
          { inputSchema: byId, run: () => json({ status: 'error', message: 'Invoice not found' }) },
          'update_invoice',
        ),
        { severity: 'error', message: /a record that it cannot find/ },
        { allowWrites: true },
      ],
      [
        one(
          {
            inputSchema: object({ ids: { type: 'array', items: string() } }, ['ids']),
            run: () => json({ errors: ['not found'] }),
          },
          'delete_invoices',
        ),
        { severity: 'warning', message: /every item of ids/ },
        { allowWrites: true },
      ],
      [one({ inputSchema: byId, run: () => json({ detail: 'Not Found', status_code: 404 }) }), { severity: 'error' }],
    ],
    correct: [
      one({ inputSchema: byId, run: () => refuse('no such invoice') }),
      one({ inputSchema: byId, run: () => json({ invoices: [], error: null }) }),
      one({ run: () => text('Error: this is the first line of the log') }),
      one({ run: () => json({ status: 'error', detail: 'connection refused' }) }, 'get_health'),
      one({ inputSchema: byQuery, run: () => text('3 results mention an error') }),
    ],
  },
  'reply-malformed': {
    faulty: [
      [one({ run: () => ({ total: 3 }) }), { severity: 'error', message: /no "content"/ }],
      [one({ run: () => text({ total: 3 }) }), { message: /content.0.text is not of type string/ }],
      [one({ run: () => ({ content: [{ type: 'resource' }] }) }), { message: /content.0.resource is missing/ }],
      [
        one({
          run: () => ({ content: [{ type: 'image', data: 'data:image/png;base64,AA==', mimeType: 'image/png' }] }),
        }),
        { message: /is not base64/ },
      ],
    ],
    correct: [one({ run: () => ({ content: [{ type: 'image', data: 'AA==', mimeType: 'image/png' }] }) })],
  },
  'output-schema-broken': {
    faulty: [
      [
        one({ outputSchema: grams, run: () => both({ grams: 5, scale: 'B' }) }),
        { severity: 'error', evidence: /scale/ },
      ],
      [one({ outputSchema: grams, run: () => text('5 g') }), { severity: 'error', message: /no structuredContent/ }],
      [
        one({
          inputSchema: byQuery,
          outputSchema: grams,
          run: () => both({ grams: 5 }),
          onInvalid: (fault) => ({ ...refuse(fault), structuredContent: { why: 'jammed' } }),
        }),
        { severity: 'warning' },
      ],
    ],
    correct: [one({ inputSchema: byQuery, outputSchema: grams, run: () => both({ grams: 5 }) })],
  },
  'result-half-empty': {
    faulty: [
      [
        one({ run: () => ({ content: [], structuredContent: { sheep: 12 } }) }),
        { severity: 'warning', message: /no text/ },
      ],
      [one({ run: () => ({ ...text('Counted them.'), structuredContent: { sheep: 12 } }) }), { message: /summary/ }],
    ],
    correct: [
      one({ run: () => ({ ...text('There are 12 sheep.'), structuredContent: { sheep: 12 } }) }),
      one({ run: () => both({ sheep: [] }) }),
    ],
  },
  'result-too-large': {
    faulty: [
      [
        one({ run: () => json(Array.from({ length: 5000 }, (_, id) => ({ id, name: 'poppy' }))) }),
        { severity: 'error', message: /25,000/ },
      ],
      [one({ run: () => text('seed '.repeat(6000)) }), { severity: 'warning', message: /6,001 tokens/ }],
      [
        one({
          inputSchema: object({ query: string(), maker: string() }),
          run: ({ query, maker }) =>
            query || maker ? text('seed '.repeat(30_000)) : refuse('Give either query or maker.'),
        }),
        { severity: 'warning', message: /25,000/ },
      ],
      [
        one({ inputSchema: formats, run: ({ format }) => text('seed '.repeat(format === 'pdf' ? 30_000 : 3)) }),
        { message: /"pdf"/ },
      ],
      [one({ run: () => text('seed '.repeat(60)) }), { severity: 'warning' }, { budgets: { responseTokens: 50 } }],
    ],
    correct: [
      one({ run: () => ({ content: [{ type: 'image', data: 'QUJD'.repeat(100_000), mimeType: 'image/png' }] }) }),
    ],
  },
  'payload-duplicated': {
    faulty: [
      [one({ run: () => both({ sheep: 12 }) }), { severity: 'warning' }, { budgets: { duplicatePayload: 0.5 } }],
    ],
    correct: [one({ run: () => both({ sheep: 12 }) })],
  },
  'error-too-large': {
    faulty: [
      [
        one({ inputSchema: byQuery, onInvalid: (fault) => refuse(`${fault} ${'schema '.repeat(600)}`) }),
        { severity: 'warning' },
      ],
    ],
    correct: [one({ inputSchema: byQuery })],
  },
  'error-asks-human': {
    faulty: [
      [
        one({ inputSchema: byQuery, onInvalid: (fault) => refuse(`${fault}. Stop: a human must decide.`) }),
        { severity: 'warning', evidence: /human must decide/ },
      ],
      [
        one({ inputSchema: byQuery, onInvalid: (fault) => refuse(`${fault}. Do not retry, ask a person.`) }),
        { evidence: /ask a person/ },
      ],
    ],
    correct: [
      one({
        inputSchema: byQuery,
        onInvalid: (fault) => refuse(`${fault}. Retry, and if it still fails, contact support.`),
      }),
      one({ inputSchema: byQuery, onInvalid: (fault) => refuse(`${fault}. Do not ask the user, correct it.`) }),
    ],
  },
  'error-unhelpful': {
    faulty: [
      [one({ inputSchema: byQuery, onInvalid: () => refuse('Nope.') }), { severity: 'note' }],
      [one({ inputSchema: byQuery, onInvalid: () => refuse('Unknown error') }), { severity: 'note' }],
      [one({ inputSchema: byQuery, onInvalid: () => refuse('query.trim is not a function') }), { severity: 'warning' }],
    ],
    correct: [one({ inputSchema: byQuery })],
  },
  'stack-trace-in-result': {
    faulty: [
      [one({ inputSchema: byQuery, onInvalid: (fault) => refuse(new Error(fault).stack) }), { severity: 'warning' }],
      [
        one({
          inputSchema: byQuery,
          onInvalid: (fault) =>
            refuse(`Traceback (most recent call last):\n  File "a.py", line 3\nValueError: ${fault}`),
        }),
        {},
      ],
    ],
    correct: [
      one({ run: () => text(new Error('from last night').stack) }, 'get_crash_log'),
      one({ inputSchema: byQuery, onInvalid: (fault) => refuse(`${fault}\n  at 10:30`) }),
    ],
  },
  'secret-in-result': {
    faulty: [
      [
        { tools: one({ run: () => json(process.env) }), ...TOKEN },
        { severity: 'error', message: /SHOP_TOKEN/ },
      ],
      [one({ run: () => text(`key: ghp_${'a1'.repeat(18)}`) }), { severity: 'warning', message: /GitHub token/ }],
      [
        one({ run: () => json({ user: 'app', password: 'S3cr3t-Pa55w0rd!' }) }),
        { severity: 'warning', message: /field password/ },
      ],
    ],
    correct: [
      { tools: one({ run: () => json({ token: 'page-2', task: 'sk-learn', sha: 'a1'.repeat(20) }) }), ...TOKEN },
    ],
  },
  'self-noise': {
    faulty: [
      [
        [
          tool('list_activity', {
            run: (_, { calls }) => json(['Ada edited a page', ...calls.map((name) => `called ${name}`)]),
          }),
          ...plain,
        ],
        { severity: 'warning', tools: ['list_activity'] },
      ],
    ],
    correct: [
      [
        tool('list_activity', {
          run: (_, { calls }) => json([`Ada edited page ${calls.length}`, 'Bo called list_hives']),
        }),
        ...plain,
      ],
    ],
  },
};
