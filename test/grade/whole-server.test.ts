import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect, diff, lint, pin, test } from '../../src/index.js';
import { respond } from '../../src/mcp/protocol/responder.js';
import { cli } from '../support/cli.js';
import { file, findingOf, folder, rulesOf, server, tool } from '../support/fixtures.js';
import { listen } from '../support/http.js';
import { official } from '../support/official.js';
import { evalIn } from '../support/runs.js';
import { httpTarget } from './rules/http-cases.js';

const ANSWER = { content: [{ type: 'text', text: 'h1, h2' }] };
const QUESTION = {
  method: 'elicitation/create',
  params: {
    message: 'Which?',
    requestedSchema: {
      type: 'object',
      properties: { yard: { type: 'string', default: 'north' }, size: { type: 'integer' } },
    },
  },
};

/** A server of 2026-07-28 whose results `change` may replace. */
async function stateless(change) {
  const farm = {
    serverInfo: { name: 'farm', version: '1' },
    instructions: null,
    tools: [tool('list_hives')],
    call: async () => ({ result: ANSWER }),
  };
  return listen(async (request) => {
    const message = await request.json();
    const reply = await respond(farm, message);
    const changed = change(message, reply?.result);
    return Response.json(
      changed
        ? { jsonrpc: '2.0', id: message.id, ...(changed.code ? { error: changed } : { result: changed }) }
        : reply,
    );
  });
}
const on = (wanted, change) => (message, result) => message.method === wanted && change(result, message.params);
const offers = ({ _meta }) => _meta['io.modelcontextprotocol/clientCapabilities'];

it.each([
  ['nothing wrong', () => null, []],
  ['no ttlMs', on('tools/list', ({ ttlMs, ...rest }) => rest), ['message-malformed']],
  ['a null cursor', on('tools/list', (result) => ({ ...result, nextCursor: null })), ['message-malformed']],
  [
    'icons as a text',
    on('tools/list', (result) => ({ ...result, tools: [tool('list_hives', { icons: 'a.png' })] })),
    ['tool-malformed'],
  ],
  ['an unknown resultType', on('tools/call', (result) => ({ ...result, resultType: 'later' })), ['message-malformed']],
  [
    'a block with no resource',
    on('tools/call', (result) => ({ ...result, content: [{ type: 'resource' }] })),
    ['reply-malformed'],
  ],
  [
    'odd server info in _meta',
    on('tools/call', (result) => ({ ...result, _meta: { 'io.modelcontextprotocol/serverInfo': 7 } })),
    [],
  ],
])('agrees with the official client about a server with %s', async (_, change, rules) => {
  const url = await stateless(change);
  const client = new Client({ name: 'official', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  onTestFinished(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  const works = await client
    .listTools()
    .then(() => client.callTool({ name: 'list_hives' }))
    .then(
      () => true,
      () => false,
    );
  expect([
    works,
    [...new Set(rulesOf(await test(url), ['error']))].filter((rule) => rule.endsWith('malformed')),
  ]).toEqual([rules.length === 0, rules]);
});

describe('as a client', () => {
  const asking = on('tools/call', (result, params) => {
    if (!offers(params).elicitation)
      return { code: -32021, message: 'Needs elicitation', data: { requiredCapabilities: { elicitation: {} } } };
    if (params.requestState !== 's1')
      return { resultType: 'input_required', inputRequests: { q: QUESTION }, requestState: 's1' };
    return { ...result, content: [{ type: 'text', text: JSON.stringify(params.inputResponses.q) }] };
  });

  it('declines a question, names it as the reason, and blames nobody', async () => {
    const report = await test(await stateless(asking));
    expect(report.tools[0]).toMatchObject({ state: 'unproved', reason: expect.stringContaining('elicitation') });
    expect(report.findings.filter(({ tools, severity }) => tools.length > 0 && severity !== 'note')).toEqual([]);
  });

  it('answers it as a test says, over its defaults', async () => {
    const step =
      '{ tool: list_hives, elicit: { size: 3 }, expect: { data: { action: accept, content: { yard: north, size: 3 } } } }';
    const report = await test(await stateless(asking), {
      tests: [file('a.tests.yaml', `tests: [{ name: asks, steps: [${step}] }]`)],
    });
    expect([report.tests[0].outcome, report.tools[0].state]).toEqual(['pass', 'proved']);
  });

  it('runs a tool that is a task of the extension', async () => {
    const task = { taskId: 'b7e1-c2f9', createdAt: 'a', lastUpdatedAt: 'a', ttlMs: null, pollIntervalMs: 1 };
    const statuses = ['working', 'input_required', 'completed'];
    const url = await stateless(({ method, params }) => {
      if (method === 'tasks/update') return { resultType: 'complete' };
      if (method === 'tasks/get')
        return {
          ...task,
          resultType: 'complete',
          status: statuses.shift(),
          inputRequests: { q: QUESTION },
          result: ANSWER,
        };
      const extensions = { 'io.modelcontextprotocol/tasks': {} };
      if (method !== 'tools/call') return null;
      return 'io.modelcontextprotocol/tasks' in offers(params).extensions
        ? { ...task, resultType: 'task', status: 'working' }
        : { code: -32021, message: 'Needs tasks', data: { requiredCapabilities: { extensions } } };
    });
    const session = await connect(url);
    onTestFinished(session.close);
    expect(await session.call('list_hives')).toMatchObject({ isError: false, text: 'h1, h2' });
  });

  it('runs a task, answers a question and reads a resource and a prompt of the everything server', async () => {
    const session = await connect(official('everything'), { elicit: { name: 'Ada' } });
    onTestFinished(session.close);
    expect((await session.call('simulate-research-query', { topic: 'bees' })).text).toContain('bees');
    expect((await session.call('trigger-elicitation-request')).text).toContain('Ada');
    expect((await session.read('demo://resource/dynamic/text/1')).text).toContain('Resource 1');
    expect((await session.prompt('args-prompt', { city: 'Oslo' })).text).toContain('Oslo');
  });

  it('names the revisions of a server that has none of ours', async () => {
    const url = await stateless(() => ({ code: -32022, message: 'No', data: { supported: ['2031-01-01'] } }));
    await expect(lint(url)).rejects.toThrow(/speaks only MCP 2031-01-01/);
  });
});

it('keeps a tool that is only for a page out of the listing and its cost, and in the lock', async () => {
  const hidden = { name: 'refresh_page', inputSchema: { type: 'object' }, _meta: { ui: { visibility: ['app'] } } };
  const [alone, both] = [[], [hidden]].map((more) => server([tool('list_hives'), ...more]));
  const [before, after] = [await test(alone), await test(both)];
  expect([after.tools.length, after.metrics.modelTokens, after.grade]).toEqual([1, before.metrics.modelTokens, 'A']);
  expect((await pin(both)).tools).toHaveLength(2);
});

describe('a server with no tools', () => {
  const library = (state = {}) =>
    server({
      tools: [],
      state: { uri: 'farm://guide', required: false, ...state },
      greeting: { capabilities: { resources: {}, prompts: {} } },
      methods: {
        'resources/list': (_, { uri }) => ({ result: { resources: [{ uri, name: 'guide', size: process.pid }] } }),
        'resources/read': ({ uri }, state) =>
          uri === state.uri
            ? { result: { contents: [{ uri, text: 'Smoke first.' }] } }
            : { error: { code: -32602, message: 'None' } },
        'prompts/list': (_, { required }) => ({
          result: { prompts: [{ name: 'plan', arguments: [{ name: 'days', required }] }] },
        }),
        'prompts/get': ({ arguments: { days } }) => ({
          result: {
            messages: [{ role: 'user', content: { type: 'text', text: `Plan ${JSON.stringify(days)} days.` } }],
          },
        }),
      },
    });

  it('is graded on its resources and prompts, with tests of them', async () => {
    const text = `tests:
  - { name: guide, steps: [{ resource: "farm://guide", expect: { text: Smoke } }, { resource: "farm://x", expect: { error: true } }] }
  - { name: plan, steps: [{ prompt: plan, arguments: { days: 3 }, expect: { text: 'Plan "3" days' } }] }`;
    const { code, stdout } = await cli(['test', library().line], { cwd: folder({ 'a.tests.yaml': text }) });
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/Grade A[\s\S]*1 resource and 1 prompt: 2 read[\s\S]*2 passed/),
    ]);
  });

  it('is pinned, and a lock of the first release shows no change', async () => {
    const lock = await pin(library());
    const { resources, resourceTemplates, prompts, ...first } = lock;
    const saved = (content) => ({ kind: 'file', path: file('lock.json', content) });
    const changed = library({ uri: 'farm://manual', required: true });
    expect((await diff(saved(lock), library())).changes).toEqual([]);
    expect((await diff(saved(first), changed)).changes).toEqual([]);
    expect((await diff(saved(lock), changed)).changes.map(({ breaking, message }) => [breaking, message])).toEqual([
      [true, 'The resource farm://guide was removed.'],
      [true, 'The prompt plan now requires days.'],
      [false, 'The resource farm://manual is new.'],
    ]);
  });
});

it('lets a job answer a question through the proxy', async () => {
  const run = (_, state) =>
    new Promise((done) => {
      state.onAnswer = ({ result }) => done(json(result));
      send({ jsonrpc: '2.0', id: 'q', method: 'elicitation/create', params: { message: 'Who?', requestedSchema: {} } });
    });
  const job = { prompt: 'Ask me.', first: 'get_name', elicit: { name: 'Ada' }, answer: 'Ada' };
  const target = server([tool('get_name', { run })]).line;
  const cwd = folder({ 'ask.jobs.yaml': { target, harness: 'fake', runs: 1, jobs: [job] } });
  expect((await evalIn(cwd)).attempts).toMatchObject([{ outcome: 'pass' }]);
});

it('judges the sign-in of a server that turns us away, and still exits 3', async () => {
  const { url } = await httpTarget({ auth: { issuer: { code_challenge_methods_supported: [] } } });
  const { code, json } = await cli(['test', url, '--json']);
  expect([code, json().grade, findingOf(json(), 'sign-in-broken').message]).toEqual([
    3,
    null,
    expect.stringContaining('PKCE'),
  ]);
  expect((await cli(['test', url])).stdout).toContain('PKCE');
});

it.each([
  [400, true],
  [200, false],
])('under 2025-03-26, when a batch gets %i, a note is %s', async (status, isNoted) => {
  const farm = {
    serverInfo: { name: 'farm', version: '1' },
    instructions: null,
    tools: [tool('list_hives')],
    call: async () => ({ result: ANSWER }),
  };
  const url = await listen(async (request) => {
    if (request.method !== 'POST') return new Response(null, { status: 405 });
    const message = await request.json();
    if (Array.isArray(message)) return Response.json([await respond(farm, message[0])], { status });
    if (message.method === 'server/discover') return new Response(null, { status: 400 });
    const reply = await respond(farm, { ...message, params: { ...message.params, protocolVersion: '2025-03-26' } });
    return reply ? Response.json(reply) : new Response(null, { status: 202 });
  });
  expect(/refuses a batch/.test(JSON.stringify((await test(url)).findings))).toBe(isNoted);
});
