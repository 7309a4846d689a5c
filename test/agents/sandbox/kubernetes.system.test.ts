import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { start as startProgram } from '../../../src/agents/sandbox/process.js';
import { CLI, ROOT, start } from '../../support/cli.js';
import { folder } from '../../support/fixtures.js';
import { lacks } from '../../support/programs.js';

const documentsIn = (name) =>
  parseAllDocuments(readFileSync(join(ROOT, 'examples/kubernetes', name), 'utf8')).map((document) => document.toJS());

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function apiServer() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const cwd = folder({
    'tokens.csv': 'test-token,admin,1,system:masters\n',
    'key.pem': privateKey.export({ type: 'pkcs1', format: 'pem' }),
  });
  const [client, peer, port] = [
    `http://127.0.0.1:${await freePort()}`,
    `http://127.0.0.1:${await freePort()}`,
    await freePort(),
  ];
  const commands = [
    `etcd --listen-client-urls ${client} --advertise-client-urls ${client} --listen-peer-urls ${peer} --initial-advertise-peer-urls ${peer} --initial-cluster default=${peer}`,
    [
      `kube-apiserver --etcd-servers ${client} --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port ${port} --cert-dir certs`,
      '--endpoint-reconciler-type none --token-auth-file tokens.csv --service-account-issuer https://localhost',
      '--service-account-key-file key.pem --service-account-signing-key-file key.pem',
    ].join(' '),
  ];
  const programs = commands.map((line) =>
    startProgram(line.split(' '), { cwd, env: { PATH: process.env.PATH, HOME: cwd } }),
  );
  onTestFinished(() => Promise.all(programs.map(({ stop }) => stop())));
  const send = async (path, body) => {
    const ca = readFileSync(join(cwd, 'certs/apiserver.crt'));
    const headers = { authorization: 'Bearer test-token', 'content-type': 'application/json' };
    const [response] = await once(
      request({ host: '127.0.0.1', port, path, ca, headers, method: body ? 'POST' : 'GET' }).end(JSON.stringify(body)),
      'response',
    );
    return { status: response.statusCode, message: (await json(response)).message };
  };
  await vi.waitFor(async () => expect((await send('/api/v1/namespaces/default')).status).toBe(200), {
    timeout: 150_000,
    interval: 500,
  });
  return (object) =>
    send(
      `/${object.kind === 'Job' ? 'apis' : 'api'}/${object.apiVersion}/namespaces/default/${object.kind.toLowerCase()}s?fieldValidation=Strict`,
      object,
    );
}

it.skipIf(lacks('kube-apiserver') || lacks('etcd'))(
  'has Kubernetes examples that a real API server accepts',
  { timeout: 200_000 },
  async () => {
    const create = await apiServer();
    const objects = [...documentsIn('evals.yaml'), ...documentsIn('merge.yaml')];
    for (const object of objects) expect(await create(object)).toEqual({ status: 201, message: undefined });
    expect(
      (
        await create({
          ...objects[1],
          metadata: { name: 'typo' },
          spec: { ...objects[1].spec, completionsMode: 'Indexed' },
        })
      ).status,
    ).toBe(400);
  },
);

it("runs the commands of those examples' pods", async () => {
  const cwd = folder({
    'a.jobs.json': { target: { sample: true }, harness: 'fake', jobs: [{ prompt: 'List them.', first: 'list_notes' }] },
  });
  const run = (name, env) => {
    const [{ command, args = [] }] = documentsIn(name).at(-1).spec.template.spec.containers;
    const [program, ...words] = [...command, ...args].map((word) =>
      word.replace('node_modules/.bin/mcp-assay', CLI).replaceAll('/results', 'results'),
    );
    return start(program, words, { cwd, env }).done;
  };
  for (const index of ['0', '1', '2', '3', '3'])
    expect((await run('evals.yaml', { JOB_COMPLETION_INDEX: index })).code).toBe(0);
  expect(await run('merge.yaml')).toMatchObject({ code: 0, stdout: expect.stringContaining('5 of 5') });
});
