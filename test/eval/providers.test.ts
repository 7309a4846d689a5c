// Each mock answers as its provider's docs, or its users' reports, say that the real one does.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { cli } from '../support/cli.js';
import { folder, server, tool } from '../support/fixtures.js';
import { completion, MODEL_KEY, modelProject } from '../support/model-api.js';
import { evalIn } from '../support/runs.js';

const refusal = (status, message, extra = {}) => Response.json({ error: { message, ...extra } }, { status });
const message = (content, stop_reason = 'end_turn', usage = { input_tokens: 900, output_tokens: 5 }) =>
  Response.json({ id: 'msg_1', type: 'message', role: 'assistant', model: 'm', content, stop_reason, usage });
const response = (output, extra = {}) =>
  Response.json({
    id: 'resp_1',
    created_at: 1,
    model: 'm',
    status: 'completed',
    output,
    usage: { input_tokens: 900, output_tokens: 5 },
    ...extra,
  });
const candidate = (finishReason, parts) =>
  Response.json({
    candidates: [{ finishReason, ...(parts && { content: { role: 'model', parts } }) }],
    usageMetadata: { promptTokenCount: 900 },
  });
const YES = {
  chat: () => completion('Yes.'),
  anthropic: () => message([{ type: 'text', text: 'Yes.' }]),
  responses: () =>
    response([
      {
        type: 'message',
        id: 'msg_1',
        role: 'assistant',
        content: [{ type: 'output_text', text: 'Yes.', annotations: [] }],
      },
    ]),
  gemini: () => candidate('STOP', [{ text: 'Yes.' }]),
};
const TOOL = 'mcp__server__list_items';
const CALL = {
  chat: () =>
    completion(null, undefined, {
      message: {
        role: 'assistant',
        tool_calls: [{ id: 'c1', type: 'function', function: { name: TOOL, arguments: '{}' } }],
      },
      finish_reason: 'tool_calls',
    }),
  anthropic: () => message([{ type: 'tool_use', id: 'c1', name: TOOL, input: {} }], 'tool_use'),
  responses: () =>
    response([
      { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' },
      { type: 'function_call', id: 'fc_1', call_id: 'c1', name: TOOL, arguments: '{}' },
    ]),
  gemini: () => candidate('STOP', [{ functionCall: { name: TOOL, args: {} } }]),
};
const callThenYes = (api) => (count) => (count === 1 ? CALL : YES)[api]();
const KEYLESS = { apiKeyEnv: undefined, price: undefined };

async function once(answer, harness = {}, { args = [], env = {}, file = {} } = {}) {
  const project = await modelProject(answer, harness, 1, file);
  const result = await evalIn(project.cwd, args, typeof env === 'function' ? env(project.origin) : env);
  return { ...project, ...result, attempt: result.attempts?.[0] };
}

describe('a reply with no whole answer', () => {
  it.each([
    ['chat', () => completion('Ye', undefined, { finish_reason: 'length' }), 'setup', 'stop reason length'],
    ['chat', () => completion('', undefined, { finish_reason: 'content_filter' }), 'setup', "provider's filter"],
    ['anthropic', () => message([], 'max_tokens'), 'setup', 'stop reason max_tokens'],
    ['anthropic', () => message([], 'refusal'), 'setup', 'stop reason refusal'],
    ['anthropic', () => message([], 'model_context_window_exceeded'), 'setup', 'does not fit the context window'],
    [
      'responses',
      () => response([], { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }),
      'setup',
      'max_output_tokens',
    ],
    ['gemini', () => candidate('SAFETY'), 'setup', 'stop reason SAFETY'],
    ['gemini', () => candidate('MALFORMED_FUNCTION_CALL'), 'fail', 'MALFORMED_FUNCTION_CALL'],
  ])('over %s keeps its reason, and is paid for (%#)', async (api, answer, outcome, reason) => {
    const { attempt, summary } = await once(answer, { api });
    expect(attempt).toMatchObject({ outcome, reason: expect.stringContaining(reason) });
    expect(summary.spent).toBeGreaterThan(0);
  });

  const failed = (headers) => {
    const choice = { finish_reason: 'error', error: { code: 502, message: 'The provider dropped the tool call' } };
    return new Response(completion('', undefined, choice).body, {
      headers: { 'content-type': 'application/json', ...headers },
    });
  };

  it('is asked for again when a router reports an error under HTTP 200, and both are paid for', async () => {
    const { attempt, summary } = await once((count) => (count < 3 ? failed({ 'retry-after-ms': '1' }) : YES.chat()));
    expect([attempt.outcome, attempt.usage.cost, summary.spent]).toEqual(['pass', 3, 3]);
  });

  it('counts against nobody when that error stays', async () => {
    const { attempt, code } = await once(() => failed({ 'retry-after-ms': '1' }));
    expect([code, attempt.outcome, attempt.reason]).toEqual([
      3,
      'setup',
      expect.stringContaining('dropped the tool call'),
    ]);
  });
});

describe('a GPT model at another address', () => {
  it('is asked over Responses from 5.6 on, and nothing is stored there', async () => {
    const { attempt, requests } = await once(callThenYes('responses'), { model: 'gpt-6.1-sol' });
    expect(attempt.outcome).toBe('pass');
    expect(requests.map(({ url, json }) => [url.pathname, json.store])).toEqual(
      Array(2).fill(['/v1/responses', false]),
    );
    expect(JSON.stringify(requests[1].json.input)).not.toContain('item_reference');
    expect(requests[1].json.input).toContainEqual(expect.objectContaining({ encrypted_content: 'sealed' }));
  });

  it('that refuses tools over Chat Completions names the flag', async () => {
    const text = 'Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses.';
    const { attempt } = await once(() => refusal(400, text), { model: 'my-deployment' });
    expect(attempt).toMatchObject({ outcome: 'setup', reason: expect.stringContaining('--api responses') });
  });
});

describe("a company's gateway", () => {
  const stored = (directory) =>
    readdirSync(directory, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.path ?? entry.parentPath, entry.name), 'utf8'))
      .join();

  it('gets ANTHROPIC_AUTH_TOKEN as a Bearer token, with the custom headers', async () => {
    const env = (origin) => ({
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_AUTH_TOKEN: 'token-0123456789',
      ANTHROPIC_API_KEY: 'unused-0123456789',
      ANTHROPIC_CUSTOM_HEADERS: 'X-Team: search\nX-Region: eu',
    });
    const { attempt, requests } = await once(
      YES.anthropic,
      { ...KEYLESS, baseUrl: undefined, model: 'haiku' },
      { env },
    );
    expect(attempt.outcome).toBe('pass');
    expect(['authorization', 'x-api-key', 'x-team', 'x-region'].map((name) => requests[0].headers.get(name))).toEqual([
      'Bearer token-0123456789',
      null,
      'search',
      'eu',
    ]);
  });

  it('keeps the query of its address, and gets a header whose secret is stored nowhere', async () => {
    const { cwd, origin, requests } = await modelProject(
      (_, { headers }) => refusal(400, `Odd ${headers.get('api-key')}`),
      KEYLESS,
      1,
    );
    const flags = [
      '--base-url',
      `${origin}/openai/deployments/d?api-version=2024-10-21`,
      '--model-header',
      'api-key: ${MODEL_KEY}',
    ];
    const { directory, stdout } = await evalIn(cwd, flags);
    const [{ url, headers }] = requests;
    expect([url.pathname + url.search, headers.get('api-key')]).toEqual([
      '/openai/deployments/d/chat/completions?api-version=2024-10-21',
      MODEL_KEY,
    ]);
    expect(stdout).toContain('Odd [redacted]');
    expect(stdout + stored(directory)).not.toContain(MODEL_KEY);
  });

  it.each([
    ['--model-header', 'Authorization: Bearer abc123'],
    ['--base-url', 'http://127.0.0.1:9/v1?key=abc123'],
  ])('is not given a secret that %s would store', async (...flags) => {
    const { code, stderr } = await once(YES.chat, {}, { args: flags });
    expect([code, stderr]).toEqual([2, expect.stringContaining('Put it in a variable')]);
    expect(stderr).not.toContain('abc123');
  });

  it('is reached through HTTP_PROXY, and the gateway on this machine is not', async () => {
    const asked = [];
    const proxy = createServer(async (request, reply) => {
      asked.push(request.url);
      reply.writeHead(200, { 'content-type': 'application/json' }).end(await YES.chat().text());
    });
    await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => proxy.close());
    const env = { HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` };
    const { attempt, stderr } = await once(YES.chat, { baseUrl: 'http://model.invalid/v1' }, { env });
    expect([attempt.outcome, asked, stderr]).toEqual(['pass', ['http://model.invalid/v1/chat/completions'], '']);
    await cli(['lint', 'http://server.invalid/mcp'], { env });
    expect(asked).toContain('http://server.invalid/mcp');
  });

  it("never gets a subscription's token from a model with no app", async () => {
    const env = (origin) => ({ ANTHROPIC_BASE_URL: origin, CLAUDE_CODE_OAUTH_TOKEN: 'oat-0123456789' });
    const { attempt, requests } = await once(
      YES.anthropic,
      { ...KEYLESS, baseUrl: undefined, model: 'haiku' },
      { env },
    );
    expect([attempt.reason, requests]).toEqual([expect.stringContaining('needs ANTHROPIC_API_KEY'), []]);
    expect(await once(YES.chat, { apiKeyEnv: 'CLAUDE_CODE_OAUTH_TOKEN' }, { env })).toMatchObject({
      code: 2,
      requests: [],
    });
  });
});

describe('the tokens that are billed', () => {
  it('include reasoning that only the total has', async () => {
    const usage = {
      prompt_tokens: 900,
      completion_tokens: 6,
      total_tokens: 995,
      completion_tokens_details: { reasoning_tokens: 89 },
    };
    expect((await once(() => completion('Yes.', usage))).attempt.usage.outputTokens).toBe(95);
  });

  it('include a compaction', async () => {
    const iterations = [
      { type: 'compaction', input_tokens: 150_000, output_tokens: 3000 },
      { type: 'message', input_tokens: 1000, output_tokens: 5 },
    ];
    const answer = () =>
      message([{ type: 'text', text: 'Yes.' }], 'end_turn', { input_tokens: 1000, output_tokens: 5, iterations });
    expect((await once(answer, { api: 'anthropic' })).attempt.usage).toMatchObject({
      inputTokens: 151_000,
      outputTokens: 3005,
    });
  });

  it('are fewer at Anthropic, since the tools and the conversation are marked for its cache', async () => {
    const { requests } = await once(callThenYes('anthropic'), { api: 'anthropic' });
    const { tools, messages } = requests[1].json;
    expect([tools.at(-1), messages.at(-1).content.at(-1)].map(({ cache_control }) => cache_control)).toEqual(
      Array(2).fill({ type: 'ephemeral' }),
    );
    expect(JSON.stringify(requests[1].json).match(/cache_control/g)).toHaveLength(2);
  });
});

describe('a local model', () => {
  it('costs nothing, whatever its name, and needs only two flags', async () => {
    const { cwd, origin } = await modelProject(YES.chat, {}, 1);
    const { code, stdout } = await cli(
      ['eval', '--harness', 'direct:deepseek-r1:8b', '--base-url', `${origin}/v1`, '--max-cost', '1'],
      { cwd },
    );
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Up-front tokens +\d.*1 attempt · no cost/s)]);
  });

  it.each(['anthropic/claude-sonnet-4.5', 'openai/gpt-5', 'us.anthropic.claude-sonnet-4-5-20250929-v1:0'])(
    'is not what a local proxy serves as %s, which has its list price',
    async (model) => {
      expect(
        (await once(YES.chat, { ...KEYLESS, model }, { args: ['--max-cost', '1'] })).summary.spent,
      ).toBeGreaterThan(0);
    },
  );

  it.each([
    [400, 'request (9263 tokens) exceeds the available context size (8192 tokens), try increasing it', '--ctx-size'],
    [400, '`tool calling` is not supported with this model', 'can call tools'],
    [500, 'tools param requires --jinja flag', 'can call tools'],
    [400, 'registry.ollama.ai/library/gemma:2b does not support tools', 'can call tools'],
  ])('that answers %i "%s" is a failure of the set-up, and is asked once', async (status, text, cure) => {
    const { attempt, requests } = await once(() => refusal(status, text), KEYLESS);
    expect([attempt.outcome, attempt.reason, requests.length]).toEqual(['setup', expect.stringContaining(cure), 1]);
  });

  it('that is not running is named', async () => {
    const closed = createServer();
    await new Promise((resolve) => closed.listen(0, '127.0.0.1', resolve));
    const origin = `http://127.0.0.1:${closed.address().port}`;
    await new Promise((resolve) => closed.close(resolve));
    expect((await once(YES.chat, { baseUrl: `${origin}/v1` })).attempt.reason).toContain(`being served at ${origin}`);
  });

  const jobs = [{ prompt: `Ready? ${'Think of the orchard and its many trees. '.repeat(500)}`, answer: 'yes' }];
  it.each([
    [2048, 'setup', 'read only 2,048'],
    [4500, 'fail', 'The answer lacks'],
  ])('that counts %i tokens of a long prompt and answers wrongly is a %s', async (prompt_tokens, outcome, reason) => {
    const { attempt } = await once(() => completion('No.', { prompt_tokens, completion_tokens: 1 }), KEYLESS, {
      file: { jobs },
    });
    expect(attempt).toMatchObject({ outcome, reason: expect.stringContaining(reason) });
  });

  it.each([
    ['a prompt that fits any window', KEYLESS, [{ prompt: jobs[0].prompt.slice(0, 4000), answer: 'yes' }]],
    ['a gateway that has a price', { ...KEYLESS, price: { input: 1, output: 1 } }, jobs],
  ])('is not thought to cut %s', async (_, harness, jobs) => {
    const answer = () => completion('Yes.', { prompt_tokens: 10, completion_tokens: 1 });
    expect((await once(answer, harness, { file: { jobs } })).attempt.outcome).toBe('pass');
  });

  it('is thought to cut a prompt although its price is given as nothing', async () => {
    const answer = () => completion('No.', { prompt_tokens: 2048, completion_tokens: 1 });
    const harness = { ...KEYLESS, price: { input: 0, output: 0 } };
    expect((await once(answer, harness, { file: { jobs } })).attempt.outcome).toBe('setup');
  });

  it('has no pass counted beside the failures that a cut prompt excuses', async () => {
    const answer = (count) => completion(count % 2 ? 'Yes.' : 'No.', { prompt_tokens: 50, completion_tokens: 1 });
    const { code, summary } = await once(answer, KEYLESS, { file: { jobs, runs: 4 } });
    expect([code, summary.cells]).toMatchObject([3, [{ total: 0, setupFailures: 4 }]]);
  });

  it('is known behind OPENAI_BASE_URL too', async () => {
    const env = (origin) => ({ OPENAI_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: 'ollama' });
    expect(
      (await once(YES.chat, { ...KEYLESS, baseUrl: undefined, model: 'deepseek-r1:8b' }, { env })).summary.spent,
    ).toBe(0);
  });

  it("is not excused when the server's result would overflow a large window too", async () => {
    const target = server([tool('list_items', { run: () => text('one two three four '.repeat(40_000)) })]).line;
    const answer = (count) =>
      count === 1 ? CALL.chat() : refusal(400, 'Too long', { code: 'context_length_exceeded' });
    expect((await once(answer, {}, { file: { target } })).attempt).toMatchObject({
      outcome: 'fail',
      reason: expect.stringContaining('does not fit'),
    });
  });
});

describe('an image in a result', () => {
  const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
  const content = [
    { type: 'text', text: 'Chart:' },
    { type: 'image', mimeType: 'image/png', data: PIXEL },
  ];
  const charting = () => ({
    target: server([tool('list_items', { run: new Function(`return (${JSON.stringify({ content })})`) })]).line,
  });

  it.each(Object.keys(YES))('reaches the model over %s', async (api) => {
    const { attempt, requests } = await once(callThenYes(api), { api }, { file: charting() });
    expect(attempt).toMatchObject({ outcome: 'pass', behaviour: { unusableResults: [] } });
    expect(JSON.stringify(requests[1].json).split(PIXEL)).toHaveLength(2);
  });

  it('is left out for a model that reads none', async () => {
    const answer = (count, { json }) =>
      JSON.stringify(json).includes(PIXEL)
        ? refusal(500, 'image input is not supported - hint: provide the mmproj')
        : callThenYes('chat')(count);
    const { attempt, requests } = await once(answer, {}, { file: charting() });
    expect([attempt.outcome, requests.length]).toEqual(['pass', 3]);
  });
});

describe('a price that is not known', () => {
  it.each([
    ['claude-code', 'claude-opus-5-6'],
    ['claude-code:sonnet', 'claude-sonnet-5-6'],
    ['codex', 'gpt-6.3-astra'],
  ])('of %s is found in the plan, and stops a run with a budget before it begins', async (harness, model) => {
    const { cwd } = await modelProject(YES.chat);
    const flags = ['eval', '--harness', harness, '--sandbox', 'local', '--max-cost', '1'];
    const warningsOf = async (...more) =>
      (await cli([...flags, '--dry-run', '--json', ...more], { cwd })).json().warnings.join();
    expect(await warningsOf()).toContain(`The price of ${model}`);
    expect(await warningsOf('--price', '5,25')).not.toContain('The price of');
    expect(await cli(flags, { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(new RegExp(`${model}.*--price`, 's')),
    });
  });

  it('is named beside the total, and --price gives it to that harness alone', async () => {
    const { cwd, origin } = await modelProject(YES.chat, {}, 1);
    const flags = ['--harness', 'direct:mine,direct:gpt-5', '--base-url', `${origin}/v1`, '--api-key-env', 'MODEL_KEY'];
    expect((await cli(['eval', ...flags], { cwd })).stdout).toMatch(/2 attempts · \$0\.001\d without mine/);
    expect((await evalIn(cwd, [...flags, '--price', '1000,0'])).summary).toMatchObject({
      spent: 1.00125,
      uncounted: [],
    });
    expect(await evalIn(cwd, [...flags, '--price', 'mien=1,1'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean mine?'),
    });
  });
});

describe('a judge that an eval reaches through a helper', () => {
  const files = {
    'helper.ts': "export const ask = ({ judge }) => judge('Was it polite?');",
    'a.eval.ts': `import { evaluate } from 'mcp-assay';
      import { ask } from './helper.ts';
      evaluate('polite', async (c) => { await c.send('Hello.'); await ask(c); });`,
  };

  it('has its key checked before the agent is paid for', async () => {
    const { cwd, requests, origin } = await modelProject(YES.chat);
    for (const [name, text] of Object.entries({ ...files, 'mcp-assay.config.yaml': 'judge: haiku' }))
      writeFileSync(join(cwd, name), text);
    const { attempts } = await evalIn(cwd, [
      'a.eval.ts',
      '--harness',
      'direct:mine',
      '--base-url',
      `${origin}/v1`,
      '--runs',
      '1',
    ]);
    expect([attempts[0].reason, requests]).toEqual([expect.stringContaining('The judge needs ANTHROPIC_API_KEY'), []]);
  });

  it('stops the run when there is none', async () => {
    expect(await evalIn(folder(files), ['--harness', 'fake'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('needs a judge'),
    });
  });
});
