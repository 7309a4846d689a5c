import { object, string, tool } from '../../support/fixtures.js';

const plain = [tool('list_hives')];
const declaring = (capabilities, methods, more) => ({
  tools: plain,
  greeting: { capabilities: { tools: {}, ...capabilities } },
  methods,
  ...more,
});
const withResource = (read, more) =>
  declaring(
    { resources: {} },
    {
      'resources/list': () => ({ result: { resources: [{ uri: 'farm://guide', name: 'guide' }] } }),
      'resources/read': read,
    },
    more,
  );
const guide = ({ uri }) =>
  uri === 'farm://guide'
    ? { result: { contents: [{ uri, text: 'Smoke first.' }] } }
    : { error: { code: -32602, message: 'No such resource' } };
const withPrompt = (get) =>
  declaring(
    { prompts: {} },
    { 'prompts/list': () => ({ result: { prompts: [{ name: 'plan' }] } }), 'prompts/get': get },
  );
const withPage = (read) => ({
  tools: [tool('list_hives', { _meta: { ui: { resourceUri: 'ui://hives' } } })],
  methods: { 'resources/read': read },
});
const TOKEN = { env: { FARM_TOKEN: 'tok-4f9a8b7c6d5e' } };
const slow = tool('get_weight', { run: () => new Promise((done) => setTimeout(done, 400, text('31 kg'))) });
const byColour = object({ colour: string({ enum: ['red', 'blue'] }) }, ['colour']);
const task = (get) => ({
  tools: [tool('get_survey', { execution: { taskSupport: 'required' } })],
  methods: {
    'tools/call': ({ name, task }) =>
      name === 'get_survey' && task
        ? {
            result: { task: { taskId: 'b7e1-c2f9', status: 'working', createdAt: 'a', lastUpdatedAt: 'a', ttl: null } },
          }
        : { error: { code: -32602, message: `Unknown tool ${name}` } },
    'tasks/get': get,
    'tasks/result': () => ({ result: text('12 hives') }),
  },
});

/** Cases in the form of `SERVER_CASES`, for the rules about a server as a whole that show over stdio. */
export const CHECK_CASES = {
  'resource-unreadable': {
    faulty: [
      [
        withResource(() => ({ error: { code: -32002, message: 'Unknown resource' } })),
        { severity: 'error', subject: { kind: 'resource', name: 'farm://guide' } },
      ],
      [
        withResource(({ uri }) => ({ result: { contents: [{ uri, text: { tip: 1 } }] } })),
        { message: /contents.0.text is not of type string/ },
      ],
    ],
    correct: [
      withResource(guide),
      withResource(() => ({ error: { code: -32603, message: 'connect ECONNREFUSED 127.0.0.1:5432' } })),
    ],
  },
  'resource-too-large': {
    faulty: [
      [
        withResource(({ uri }) => ({ result: { contents: [{ uri, text: 'bee '.repeat(30_000) }] } })),
        { message: /30,00\d tokens/ },
      ],
    ],
    correct: [withResource(guide)],
  },
  'resource-secret': {
    faulty: [
      [
        withResource(({ uri }) => ({ result: { contents: [{ uri, text: process.env.FARM_TOKEN }] } }), TOKEN),
        { message: /FARM_TOKEN/ },
      ],
    ],
    correct: [withResource(guide, TOKEN)],
  },
  'prompt-failed': {
    faulty: [
      [
        withPrompt(() => ({ error: { code: -32603, message: 'Oops' } })),
        { severity: 'error', subject: { kind: 'prompt', name: 'plan' } },
      ],
      [
        withPrompt(() => ({ result: { messages: [{ role: 'system', content: { type: 'text', text: 'Plan.' } }] } })),
        { message: /role is not user or assistant/ },
      ],
      [
        {
          ...TOKEN,
          ...withPrompt(() => ({
            result: { messages: [{ role: 'user', content: { type: 'text', text: process.env.FARM_TOKEN } }] },
          })),
        },
        { message: /FARM_TOKEN/ },
      ],
    ],
    correct: [
      withPrompt(() => ({ result: { messages: [{ role: 'user', content: { type: 'text', text: 'Plan.' } }] } })),
    ],
  },
  'capability-unserved': {
    faulty: [
      [declaring({ logging: {} }), { message: /logging\/setLevel/ }],
      [declaring({ prompts: {} }), { message: /prompts\/list/ }],
    ],
    correct: [declaring({ logging: {} }, { 'logging/setLevel': () => ({ result: {} }) })],
  },
  'ui-resource-broken': {
    faulty: [
      [
        withPage(() => ({ error: { code: -32602, message: 'No such resource' } })),
        { severity: 'error', message: /ui:\/\/hives of list_hives/ },
      ],
      [
        withPage(({ uri }) => ({ result: { contents: [{ uri, mimeType: 'text/html', text: '<html>' }] } })),
        { message: /another type/ },
      ],
      [
        withPage(({ uri }) => ({
          result: {
            contents: [
              { uri, mimeType: 'text/html;profile=mcp-app', text: '<html><script src="https://cdn.example/a.js">' },
            ],
          },
        })),
        { severity: 'warning', evidence: 'https://cdn.example' },
      ],
    ],
    correct: [
      withPage(({ uri }) => {
        const _meta = { ui: { csp: { resourceDomains: ['https://*.example'] } } };
        return {
          result: {
            contents: [
              {
                uri,
                _meta,
                mimeType: 'text/html;profile=mcp-app',
                text: '<html><link rel="canonical" href="https://else.test/"><script src="https://cdn.example/a.js">',
              },
            ],
          },
        };
      }),
    ],
  },
  'answers-mixed': {
    faulty: [
      [
        [
          tool('get_paint', {
            inputSchema: byColour,
            run: ({ colour }, state) =>
              Object.assign(state, { colour }) &&
              new Promise((done) => setTimeout(() => done(json({ litres: state.colour.length })), 50)),
          }),
        ],
        { tools: ['get_paint'] },
      ],
    ],
    correct: [
      [
        tool('get_paint', {
          inputSchema: byColour,
          run: ({ colour }) => new Promise((done) => setTimeout(done, 50, json({ litres: colour.length }))),
        }),
      ],
    ],
  },
  'call-blocks-server': {
    faulty: [
      [
        {
          tools: [
            tool('get_weight', {
              run: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1300) && text('31 kg'),
            }),
          ],
        },
        { severity: 'warning', tools: ['get_weight'] },
      ],
    ],
    correct: [[tool('get_weight', { run: () => new Promise((done) => setTimeout(done, 1300, text('31 kg'))) })]],
  },
  'crash-on-cancel': {
    faulty: [
      [
        { tools: [slow], onNotification: ({ method }) => method.endsWith('cancelled') && process.exit(1) },
        { tools: ['get_weight'] },
      ],
    ],
    correct: [[slow]],
  },
  'notification-answered': {
    faulty: [
      [
        {
          tools: plain,
          onNotification: () => send({ jsonrpc: '2.0', id: null, error: { code: -32601, message: 'No' } }),
        },
        { severity: 'error' },
      ],
    ],
    correct: [plain],
  },
  'secret-exposed': {
    faulty: [
      [
        {
          ...TOKEN,
          tools: [
            tool('list_hives', {
              run: () =>
                send({
                  jsonrpc: '2.0',
                  method: 'notifications/message',
                  params: { level: 'info', data: process.env.FARM_TOKEN },
                }) && text('h1'),
            }),
          ],
        },
        { evidence: /redacted/ },
      ],
    ],
    correct: [{ ...TOKEN, tools: plain }],
  },
  'task-malformed': {
    faulty: [
      [
        {
          ...task(),
          methods: {
            ...task(() => ({ result: { status: 'completed' } })).methods,
            'tools/call': ({ task }) =>
              task
                ? { result: { task: { taskId: 'b7e1-c2f9' } } }
                : { error: { code: -32602, message: 'Unknown tool' } },
          },
        },
        { message: /no status/ },
      ],
    ],
    correct: [task(() => ({ result: { status: 'completed' } }))],
  },
  'protocol-breach': {
    faulty: [
      [
        {
          tools: plain,
          intercept: ({ params }) =>
            params?.name &&
            ![2, 1].map((progress) =>
              send({
                jsonrpc: '2.0',
                method: 'notifications/progress',
                params: { progressToken: params._meta.progressToken, progress },
              }),
            ),
        },
        { message: /does not rise/ },
      ],
    ],
    correct: [plain],
  },
};
