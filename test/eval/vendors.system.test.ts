// The real apps against mocks of what their vendors' APIs do.
import { expect, it } from 'vitest';
import { APPS } from '../../src/agents/apps/index.js';
import { WIRES } from '../../src/agents/gateway/wires/index.js';
import { folder } from '../support/fixtures.js';
import { listen } from '../support/http.js';
import { saying, scriptedModel } from '../support/model.js';
import { evalIn } from '../support/runs.js';

const TIME = { timeout: 300_000 };
const TOKEN = 'subscription-0123456789';
const versioned = (name, model) => `${name}@${APPS[name].testedVersion}${model ? `:${model}` : ''}`;
const project = (job = {}) =>
  folder({
    'a.jobs.json': {
      target: { sample: true },
      name: 'notes',
      runs: 1,
      sandbox: 'local',
      jobs: [{ prompt: 'Ready?', answer: 'yes', ...job }],
    },
  });
const stream = (text) => new Response(text, { headers: { 'content-type': 'text/event-stream' } });

/** An API that says yes, unless `before` answers. */
async function api(wire, before = () => null) {
  const requests = [];
  const origin = await listen(async (request) => {
    const seen = {
      path: new URL(request.url).pathname,
      headers: request.headers,
      json: await request.json().catch(() => ({})),
    };
    requests.push(seen);
    const speech = {
      id: 'a',
      model: seen.json.model,
      text: 'Yes.',
      calls: [],
      usage: { inputTokens: 50_000, outputTokens: 0 },
    };
    return (
      before(seen) ??
      (seen.json.stream ? stream(WIRES[wire].events(speech).join('')) : Response.json(WIRES[wire].body(speech)))
    );
  });
  return { origin, requests };
}

it.each([
  ['claude-code', undefined, 'default'],
  ['claude-code', 'sonnet', 'sonnet'],
  ['claude-code', 'haiku', 'haiku'],
  ['claude-code', 'opus', 'opus'],
  ['codex', undefined, 'default'],
  ['gemini-cli', undefined, 'default'],
])('caps %s with the model %s, and asks for the one that the plan expects', TIME, async (name, model, key) => {
  const scripted = await scriptedModel({ Ready: saying('Yes.') });
  const flags = [
    '--harness',
    versioned(name, model),
    '--base-url',
    scripted.baseUrl,
    '--api-key-env',
    'KEY',
    '--max-cost',
    '1',
    '--price',
    '5,25',
  ];
  const { code, attempts, summary } = await evalIn(project(), flags, { KEY: scripted.key });
  expect([code, attempts[0].outcome, attempts[0].model]).toEqual([0, 'pass', APPS[name].models[key]]);
  expect(summary.spent).toBeGreaterThan(0);
});

it('lets Claude Code ask again after overloads in mid-stream, and counts what they used', TIME, async () => {
  let overloads = 3;
  const events = [
    {
      type: 'message_start',
      message: { id: 'm', type: 'message', role: 'assistant', content: [], usage: { input_tokens: 1000 } },
    },
    { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } },
  ];
  const { origin } = await api('anthropic', ({ json }) =>
    json.stream && json.tools?.length && overloads-- > 0
      ? stream(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''))
      : null,
  );
  const { attempts } = await evalIn(project(), ['--harness', versioned('claude-code'), '--base-url', `${origin}/v1`]);
  expect(attempts[0].outcome).toBe('pass');
  expect(overloads).toBeLessThanOrEqual(1);
  expect(attempts[0].usage.inputTokens % 50_000).toBeGreaterThanOrEqual(2000);
});

it("runs Claude Code on a subscription's token, which no judge may borrow", TIME, async () => {
  const { origin, requests } = await api('anthropic');
  const env = { ANTHROPIC_BASE_URL: origin, CLAUDE_CODE_OAUTH_TOKEN: TOKEN };
  const flags = ['--harness', versioned('claude-code'), '--max-cost', '1'];
  expect((await evalIn(project(), flags, env)).summary).toMatchObject({ spent: 0, cells: [{ passed: 1 }] });
  const { headers } = requests.at(-1);
  expect([headers.get('authorization'), headers.get('x-api-key')]).toEqual([`Bearer ${TOKEN}`, null]);
  expect(headers.get('anthropic-beta')).toContain('oauth');
  expect(await evalIn(project({ answer: { judge: 'Polite?' } }), flags, env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs a judge'),
  });
});

it("runs Codex on a workspace's access token", TIME, async () => {
  const { origin, requests } = await api('responses', ({ path }) =>
    path.endsWith('/whoami') ? Response.json({ chatgpt_account_id: 'space-1' }) : null,
  );
  const env = { CODEX_AUTHAPI_BASE_URL: origin, CODEX_ACCESS_TOKEN: TOKEN };
  expect(
    (
      await evalIn(
        project(),
        ['--harness', versioned('codex'), '--base-url', origin, '--api-key-env', 'CODEX_ACCESS_TOKEN'],
        env,
      )
    ).summary,
  ).toMatchObject({
    spent: 0,
    cells: [{ passed: 1 }],
  });
  const { headers, json } = requests.at(-1);
  expect([headers.get('authorization'), headers.get('chatgpt-account-id'), json.store]).toEqual([
    `Bearer ${TOKEN}`,
    'space-1',
    false,
  ]);
});

it.each(['opencode', 'pi'])('has %s store nothing at OpenAI', TIME, async (name) => {
  const { origin, requests } = await api('responses');
  const { attempts } = await evalIn(project(), ['--harness', versioned(name, 'gpt'), '--base-url', `${origin}/v1`]);
  expect([attempts[0].outcome, requests.at(-1).json.store]).toEqual(['pass', false]);
});

it("gives a real app the server process that a job's setup has filled", TIME, async () => {
  const scripted = await scriptedModel({
    *Ready({ call }) {
      return yield* call('notes', 'search_notes', { query: 'Quince' });
    },
  });
  const setup = [{ tool: 'create_note', arguments: { title: 'Quince', text: 'Ripe in May.' }, as: 'made' }];
  const flags = ['--harness', versioned('claude-code'), '--base-url', scripted.baseUrl, '--api-key-env', 'KEY'];
  const { attempts } = await evalIn(project({ setup, answer: '{{made.data.id}}' }), flags, { KEY: scripted.key });
  expect(attempts).toMatchObject([{ outcome: 'pass' }]);
});
