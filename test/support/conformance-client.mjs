// The client that the conformance suite starts for each scenario. It calls every tool of the scenario's server.
import { connect } from '../../dist/index.js';

const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const isGuarded = process.env.MCP_CONFORMANCE_SCENARIO.startsWith('auth/');
const oauth = {
  browser: true,
  clientId:
    context.client_id ??
    (process.env.MCP_CONFORMANCE_SCENARIO.endsWith('cimd')
      ? 'https://conformance-test.local/client-metadata.json'
      : undefined),
  clientSecret: context.client_secret,
  open: (url) => void fetch(url).catch(() => {}),
};
const server = await connect(
  { kind: 'url', url: process.argv.at(-1), oauth: isGuarded ? oauth : undefined },
  { elicit: {}, timeout: 100 },
);
const sample = ({ type }) => ({ number: 2, integer: 2, boolean: true })[type] ?? 'a';
const calls =
  context.toolCalls ??
  server.tools.map(({ name, inputSchema: { properties = {} } }) => ({
    name,
    arguments: Object.fromEntries(Object.entries(properties).map(([key, schema]) => [key, sample(schema)])),
  }));
for (const { name, arguments: args } of calls) await server.call(name, args);
await server.close();
