// Errors as runtimes, drivers and people word them, each judged as the reply to one kind of call.
import { describe, expect, it } from 'vitest';
import { evidenceOfListing } from '../../../src/grade/evidence/builders.js';
import { judge } from '../../../src/index.js';
import { integer, object, rulesOf, string, tool } from '../../support/fixtures.js';

const refusal = (text) => ({ kind: 'result', result: { content: [{ type: 'text', text }], isError: true } });
const rpcError = (code, message, status) => ({ kind: 'error', error: { code, message }, status });
const UNKNOWN_TOOL = rpcError(-32602, 'Unknown tool: nothing');

const CALLS = {
  'no inputs': [object(), {}, []],
  'a real ID': [
    object({ issue_id: integer() }, ['issue_id']),
    { issue_id: 7 },
    [{ path: 'issue_id', origin: 'parent', role: 'id', from: 'list_issues' }],
  ],
  'a made-up ID': [
    object({ id: string() }, ['id']),
    { id: 'example' },
    [{ path: 'id', origin: 'invented', role: 'id' }],
  ],
  'a made-up table': [
    object({ table: string() }, ['table']),
    { table: 'example' },
    [{ path: 'table', origin: 'invented', role: 'other' }],
  ],
  'free text': [
    object({ searchTerm: string() }, ['searchTerm']),
    { searchTerm: 'a' },
    [{ path: 'searchTerm', origin: 'invented', role: 'query' }],
  ],
  'an empty object': [
    object({ data: { type: 'object' } }, ['data']),
    { data: {} },
    [{ path: 'data', origin: 'empty', role: 'other' }],
  ],
};

async function outcome(sent, error, unknownTool = UNKNOWN_TOOL) {
  const [inputSchema, args, inputs] = CALLS[sent];
  const base = { varied: null, milliseconds: 1, leaks: [] };
  const reply = typeof error === 'string' ? refusal(error) : error;
  const calls = [
    {
      ...base,
      tool: 'list_comments',
      purpose: 'typical',
      arguments: args,
      inputs,
      valid: true,
      reply,
      reproduced: true,
    },
    { ...base, tool: 'nothing', purpose: 'unknown-tool', arguments: {}, inputs: [], valid: false, reply: unknownTool },
  ];
  const tools = [tool('list_comments', { inputSchema }), tool('open_board')];
  const listing = { protocolVersion: null, serverInfo: null, capabilities: null, instructions: null, tools };
  const report = await judge({ ...evidenceOfListing(listing, ['x']), calls });
  return { state: report.tools[0].state, errors: rulesOf(report, ['error']), report };
}

const BUGS = [
  "TypeError: Cannot read properties of undefined (reading 'map')",
  "Cannot find module './glaze'",
  "Error executing tool list_comments: 'NoneType' object has no attribute 'get'",
  'Object of type datetime is not JSON serializable',
  "name 'rows' is not defined",
  'runtime error: invalid memory address or nil pointer dereference',
  'runtime error: index out of range [0] with length 0',
  'java.lang.NullPointerException: Cannot invoke "String.length()" because "s" is null',
  'Object reference not set to an instance of an object.',
  "thread 'main' panicked at src/db.rs:41:10: called `Option::unwrap()` on a `None` value",
];
const BAD_SQL = [
  "Error calling tool 'list_comments': no such column: issue",
  'no such table: issue',
  'pq: column "issue" does not exist',
  'ERROR: relation "coments" does not exist (SQLSTATE 42P01)',
  "Error 1054 (42S22): Unknown column 'issue' in 'where clause'",
  "Microsoft.Data.SqlClient.SqlException: Invalid column name 'issue'.",
  'ORA-00904: "ISSUE": invalid identifier',
  'error returned from database: (code: 1) no such column: issue',
  'FEHLER:  Spalte »issue« existiert nicht',
  "ERREUR:  la colonne « issue » n'existe pas",
  'ОШИБКА:  столбец "issue" не существует',
];
const ADMISSIONS = [
  'Internal error: could not compute usage',
  'Internal error: could not compute quota',
  'Internal error before the query ran',
  'Unknown error',
  'Interner Serverfehler',
  'Erreur interne du serveur',
  '服务器内部错误',
  '内部エラーが発生しました',
  rpcError(-32603, 'Oops.'),
  rpcError(-32000, 'Oops.', 500),
  { kind: 'http', status: 500, body: '' },
];
const FAILURES = [
  'could not compute usage',
  'error before the query ran',
  "An error occurred invoking 'list_comments'.",
  'Kommentare konnten nicht geladen werden',
  'No se pudo cargar la lista',
  '获取评论失败',
];
const OUTSIDE = [
  'fetch failed',
  '[Errno 111] Connection refused',
  "HTTPSConnectionPool(host='a.invalid', port=443): Max retries exceeded with url: /",
  'Get "https://a.invalid": dial tcp: lookup a.invalid: no such host',
  'java.net.UnknownHostException: a.invalid',
  'No connection could be made because the target machine actively refused it.',
  'error sending request for url (https://a.invalid/)',
  'Verbindung zum Server fehlgeschlagen',
  '无法连接到服务器',
  'Error: Connection terminated unexpectedly',
  'Error: self-signed certificate in certificate chain',
  'Slow down. Try again in 1 second.',
  'Не задан SHOP_API_TOKEN',
  'Too Many Requests',
  'Daily quota exceeded',
  'password authentication failed for user "shop"',
  'Bitte zuerst anmelden.',
  'ログインしてください',
  'failed to get moisture: sensor API is not available',
  'The pg_trgm extension is required',
  'Das Plugin ist nicht installiert',
  'failed to list boards: the Trello integration is not configured',
  rpcError(-32603, 'connect ECONNREFUSED 127.0.0.1:5432'),
  { kind: 'http', status: 429, body: '{"error":"Too Many Requests"}' },
  { kind: 'http', status: 401, body: '' },
];
const STATES = [
  'No board is open.',
  'Error: Browser has been closed',
  'Keine Sitzung aktiv.',
  'Kutsu ensin open_board',
  rpcError(-32603, 'Kutsu ensin open_board'),
];
const MISSES = [
  'Comment example not found',
  'Tool not found: example',
  "KeyError: 'example'",
  'sql: no rows in result set',
  'Kommentar nicht gefunden',
  'コメントが見つかりません',
  'Tuntematon tunnus',
  rpcError(-32603, 'No such comment'),
];
const DEMANDS = [
  'No term given: the term parameter is required.',
  "search() missing 1 required positional argument: 'term'",
  'Missing required argument: search_term',
  '1 validation error for search\nterm\n  Field required',
  'required argument "term" not found',
  "Parameter 'term' fehlt",
  '缺少参数 term',
];

const rows = (kinds, errors) => kinds.flatMap((sent) => errors.map((error) => [sent, error]));

describe('a tool has failed', () => {
  it.each([
    ...rows(['no inputs', 'a real ID', 'free text', 'a made-up ID'], [...BUGS, ...BAD_SQL]),
    ...rows(['no inputs', 'a real ID', 'free text'], [...ADMISSIONS, ...FAILURES]),
    ...rows(['free text'], DEMANDS),
    ...rows(['a real ID'], ['Jokin meni vikaan']),
    ...rows(
      ['no inputs', 'a made-up ID', 'an empty object'],
      [rpcError(-32601, 'Method not found'), 'Unknown tool: list_comments'],
    ),
  ])('when a call with %s gets %j', async (sent, error) => {
    expect(await outcome(sent, error)).toMatchObject({ state: 'failed', errors: ['call-failed'] });
  });

  it('when it gets the reply of a tool that does not exist, in any language', async () => {
    const { report } = await outcome('a made-up ID', 'Ei työkalua list_comments', refusal('Ei työkalua nothing'));
    expect(report.findings[0].message).toBe(
      'list_comments is listed, but the server does not know it when it is called.',
    );
  });

  it('when it denies the real record whose children it lists', async () => {
    expect(await outcome('a real ID', 'Issue 7 not found')).toMatchObject({
      state: 'failed',
      errors: ['listed-id-refused'],
    });
  });
});

describe('a tool is unproved, and not blamed,', () => {
  it.each([
    ...rows(['no inputs', 'a real ID', 'a made-up ID'], [...OUTSIDE, ...STATES]),
    ...rows(['a made-up ID'], [...MISSES, 'Internal error']),
    ...rows(['a made-up table'], ['no such table: example', 'relation "example" does not exist']),
    ...rows(['a real ID'], ['No comments found for issue 7', 'Keine Kommentare gefunden']),
    ...rows(
      ['free text'],
      ['fts5: syntax error near "a"', 'searchTerm must have at least 3 characters', 'GITHUB_ORG is required'],
    ),
    ...rows(
      ['an empty object'],
      ['near ")": syntax error', "Cannot read properties of undefined (reading 'length')", "'nodes' is required"],
    ),
  ])('when a call with %s gets %j', async (sent, error) => {
    const { state, report } = await outcome(sent, error);
    expect([state, rulesOf(report), report.grade]).toEqual(['unproved', [], null]);
  });

  it('when a server that gives -32603 to every slip says what must happen first', async () => {
    const error = rpcError(-32603, 'No board is open.');
    expect(await outcome('no inputs', error, rpcError(-32603, 'Unknown tool'))).toMatchObject({
      state: 'unproved',
      errors: [],
    });
  });
});
