import { discover } from '../agents/gateway/access/index.js';
import { evidenceOfListing } from '../grade/evidence/builders.js';
import { toolsOf } from '../mcp/protocol/tool.js';
import { savedUpstream } from '../mcp/proxy/upstream.js';
import { type AppUnderTest, type OfferedServer, runApp } from './run-app.js';

const ALIAS = 'control';
const CONTROL = evidenceOfListing(
  {
    protocolVersion: null,
    serverInfo: { name: ALIAS, version: '1.0.0' },
    capabilities: null,
    instructions: null,
    tools: [{ name: 'get_time', description: 'Returns the time.', inputSchema: { type: 'object', properties: {} } }],
  },
  [],
);

/** Whether we can find, through this app, the one tool of a server that has nothing wrong with it. */
export async function showsTools(underTest: AppUnderTest, transport: OfferedServer['transport']): Promise<boolean> {
  const server = { alias: ALIAS, transport, proxy: { upstream: savedUpstream(CONTROL), timeoutSeconds: 10 } };
  const { tools } = await runApp(underTest, server, (first) => discover(first, ALIAS, toolsOf(CONTROL.listing)));
  return tools.length > 0;
}
