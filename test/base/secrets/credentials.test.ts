import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { Secrets } from '../../../src/base/secrets/secrets.js';
import { secretsOf } from '../../../src/mcp/target/target-secrets.js';
import { cli } from '../../support/cli.js';
import { folder, object, server, string, tool } from '../../support/fixtures.js';

const digest = (encoding) => createHash('sha256').update('made up').digest(encoding);
const KEY = digest('hex').slice(0, 32);
const MIXED = digest('base64url');
const PASSWORD = 'Tr0ub4dor-Horse9';
const JWT = `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.${MIXED}`;
const UUID = '3f2b8c1e-7a4d-4e9b-b6c5-91d0e8f7a2c4';

const replyOf = (body, isError) => ({
  kind: 'result',
  result: { content: [{ type: 'text', text: typeof body === 'string' ? body : JSON.stringify(body) }], isError },
});

function judged(body, isError, call) {
  const [secrets, reply] = [new Secrets(), replyOf(body, isError)];
  const severities = secrets.leaksIn(reply, call).map(({ certain }) => (certain ? 'error' : 'warning'));
  return { severities, saved: secrets.maskReply(reply).result.content[0].text };
}

const KUBECONFIG = `apiVersion: v1
clusters:
- cluster:
    server: https://cluster.example:6443
  name: main
users:
- name: admin
  user:
    token: ${MIXED}
`;

describe('a credential that we were not given', () => {
  it.each([
    [`Backend(name='tides', authentication_token='${KEY}')`, KEY],
    [`PATH=/bin\nSHOP_TOKEN=${KEY}\nTERM=dumb`, KEY],
    [`GET /v1 HTTP/1.1\nAuthorization: Bearer ${MIXED}\nAccept: */*`, MIXED],
    [`headers={'Authorization': 'Basic ${digest('base64')}'}`, digest('base64')],
    [`map[Authorization:[Bearer ${KEY}]]`, KEY],
    [`{Host:db APIKey:${KEY} Retries:3}`, KEY],
    [`Config { api_key: Some("${KEY}") }`, KEY],
    [`<settings><clientSecret>${MIXED}</clientSecret></settings>`, MIXED],
    [`[default]\naws_secret_access_key = ${MIXED}`, MIXED],
    [`Ungültiger API key: ${KEY}.`, KEY],
    [`GET https://api.test/v1?q=a&api_key=${KEY}&n=2`, KEY],
    [`upstream said "{\\"access_token\\":\\"${KEY}\\"}"`, KEY],
    [`env:\n  - name: DB_PASSWORD\n    value: ${PASSWORD}`, PASSWORD],
    [`Server=db;User Id=sa;Password=${PASSWORD};Encrypt=true`, PASSWORD],
    [`host=db user=app password=${PASSWORD} dbname=shop`, PASSWORD],
    [`postgres://app:${PASSWORD}@db/shop`, PASSWORD],
    [encodeURIComponent(`postgres://app:${PASSWORD}@db/shop`), PASSWORD],
    ['db:\n  password: k9&Lm(2x!Qz7pw\n', 'Qz7pw'],
    [{ env: [{ name: 'SHOP_API_KEY', value: UUID }] }, UUID],
    [{ headers: { authorization: `Bearer ${KEY}` } }, KEY],
  ])('in %j is masked, and is an error only in an error', (body, value) => {
    const [result, error] = [judged(body, false), judged(body, true)];
    expect([result.severities, error.severities]).toEqual([['warning'], ['error']]);
    expect(result.saved + error.saved).not.toContain(value);
  });

  it.each([
    [KUBECONFIG, MIXED],
    [`region: north\ntoken: ${KEY}\n`, KEY],
    ['user:\n  token: dummy-7e1b94c2a6f03d58c1\n', 'dummy-7e1b94c2a6f03d58c1'],
    [`[Client(host='db', token='${KEY}')]`, KEY],
    [{ users: [{ name: 'admin', user: { token: KEY } }] }, KEY],
    ['Server=db;Uid=app;Pwd=walrus;', 'walrus'],
  ])('in %j leaves some doubt, and is a warning', (body, value) => {
    for (const { severities, saved } of [judged(body, false), judged(body, true)]) {
      expect(severities).toEqual(['warning']);
      expect(saved).not.toContain(value);
    }
  });

  it('is masked in what a dying server prints', () => {
    expect(new Secrets().maskLines([`config { apiKey: '${KEY}' }`])).toEqual(["config { apiKey: '[redacted]' }"]);
  });

  it('fails the whole server from the refusal of an unknown tool, again offline, and reaches no file', async () => {
    const run = new Function(`return () => refuse("No such tool in Backend(authentication_token='${KEY}')")`)();
    const { line } = server({ tools: [tool('list_tides')], unknownTool: run });
    const cwd = folder();
    const live = await cli(['test', line, '--json', '--save', 'run.json', '--html', 'run.html'], { cwd });
    for (const { findings } of [live.json(), (await cli(['test', 'run.json', '--json'], { cwd })).json()])
      expect(findings).toContainEqual(
        expect.objectContaining({ rule: 'secret-in-result', severity: 'error', tools: [] }),
      );
    const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    for (const { parentPath, name } of files) expect(readFileSync(join(parentPath, name), 'utf8')).not.toContain(KEY);
  });
});

describe('no leak', () => {
  it.each([
    { items: [], nextToken: MIXED, page_token: KEY, NextContinuationToken: KEY, paginationToken: KEY },
    { pagination: { token: KEY } },
    { token: KEY, has_more: true },
    { token: MIXED, symbol: 'ABC', decimals: 9 },
    { idempotency_token: UUID, csrf_token: KEY, publishable_api_key: MIXED },
    { max_tokens: 4096, input_tokens: '1234567890123456', token_type: 'Bearer', tokenizer: 'o200k_base' },
    `Next page token: ${KEY}`,
    `NEXT_PAGE_TOKEN=${KEY}`,
    `https://graph.test/users?$skiptoken=${MIXED}`,
    'Total tokens: 1532, token: 17',
    'export API_KEY=your-api-key-123456\nAuthorization: Bearer <token>\nTOKEN=${GITHUB_TOKEN}\npassword: ********',
    `Set a key, e.g. api_key=${KEY}`,
    'token = getToken()\nconst apiKey = process.env.API_KEY_2;\nsecret = config.auth0.clientSecret',
    'password = hashedPassword2\nlogin(password: Base64String, token: OAuth2AccessTokenV2)\npassword: z.string().min(8)',
    'connect(host=host, password=pw)',
    'private_key: MLDSA44Ed25519PrivateKey\nsocks5://<username>:<password>@proxy-host',
    `commit: ${KEY}\ntoken_id: ${UUID}\napi_key_sha256=${KEY}\nkey: ${KEY}\ncache_key=${KEY}`,
    'secret: default-token-x7k2p\nsecretName: tls-2024\nPWD=/home/ann2/app',
    `password: $2b$12$${MIXED}`,
    'password: must have 8 characters. Access denied (using password: YES)',
    'Use Bearer authentication. Unexpected token: identifier',
  ])('is in %j, which is saved as it came', (body) => {
    for (const isError of [false, true])
      expect(judged(body, isError)).toEqual({ severities: [], saved: replyOf(body).result.content[0].text });
  });

  it.each([
    { users: [{ id: 1 }], user: 'ann', token: KEY },
    `users:\n- user: ann\n- user: bob\ntoken: ${KEY}`,
    `Ann Lee\nBob Ray\ntoken: ${KEY}`,
    `Found 2:\n${JSON.stringify({ users: [{ user: 'ann' }], token: KEY }, null, 2)}`,
    `Page(users=[User(name='ann')], token='${KEY}')`,
    { download: `https://files.test/a.zip?token=${KEY}` },
    { items: [], nextToken: JWT },
    { password_hash: KEY, secret: UUID },
    `## Example\n\n\`\`\`sh\nexport SHOP_API_KEY=${KEY}\n\`\`\``,
    `curl https://api.test/v1 \\\n  -H "Authorization: Bearer ${MIXED}"`,
    'Use AKIAIOSFODNN7EXAMPLE and postgres://user:mypassword@localhost/db',
  ])('is in the result %j', (body) => {
    expect(judged(body, false).severities).toEqual([]);
  });

  it('is a token that the tool takes back, or an echo of an argument, then or later', () => {
    expect(judged(`token: ${KEY}`, false, { inputs: ['token'] }).severities).toEqual([]);
    const [secrets, echo] = [new Secrets(), replyOf(`Bad api_key='${KEY}'`, true)];
    expect(secrets.leaksIn(echo, { arguments: { value: KEY } })).toEqual([]);
    expect(secrets.leaksIn(echo, { arguments: {} })).toEqual([]);
  });
});

describe('a given secret', () => {
  const given = (env) => secretsOf({ kind: 'stdio', command: 'srv', env });

  it.each(['ZQletterpw', 'zqletterpw', 'k9x2'])('as short as %s is masked in definitions', (APP_PASSWORD) => {
    expect(given({ APP_PASSWORD }).maskDefinitions([`Signs in with ${APP_PASSWORD}.`])).toEqual([
      'Signs in with [redacted].',
    ]);
  });

  it.each(['postgres', 'admin', 'neo4j'])('that is the word %s is masked only as a password there', (word) => {
    expect(given({ NEO4J_PASSWORD: word }).maskDefinitions([`Asks ${word}. The password is ${word}.`])).toEqual([
      `Asks ${word}. The password is [redacted].`,
    ]);
  });

  it('stays out of the lock', async () => {
    const cwd = folder();
    const { line } = server([tool('get_a', { inputSchema: object({ a: string({ default: 'ZQletterpw' }) }) })]);
    await cli(['pin', line, '--env', 'APP_PASSWORD=ZQletterpw'], { cwd });
    expect(readFileSync(join(cwd, 'mcp-assay.lock.json'), 'utf8')).toContain('"default": "[redacted]"');
  });

  it.each(['ZQ"a\\b-pass', 'ZQ"a\\b\'c`-pass', 'ZQ<ä> (pass)!'])(
    'such as %s is masked however it is quoted',
    (value) => {
      const json = JSON.stringify(value);
      for (const echo of [inspect({ value }), JSON.stringify(inspect(value)), JSON.stringify(json)])
        expect(given({ APP_PASSWORD: value }).mask(echo)).not.toMatch(/ZQ|pass/);
    },
  );

  it.each(['ZQdburl', 'ZQ%40db'])('such as %s is masked in a URL that is percent-encoded', (password) => {
    const url = `postgres://u:${password}@localhost/d`;
    for (const echo of [encodeURIComponent(url), encodeURIComponent(`u:${password}@`)])
      expect(given({ DATABASE_URL: url }).mask(echo)).not.toContain('ZQ');
  });
});
