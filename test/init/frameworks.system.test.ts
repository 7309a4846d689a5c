import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { cli } from '../support/cli.js';
import { FASTMCP, PYTHON_SDK, project, TYPESCRIPT_1, TYPESCRIPT_2 } from '../support/frameworks.js';

const typescript = (imports) => ({
  'package.json': { type: 'module', bin: { weather: './build/index.js' }, scripts: { build: 'tsc' } },
  'tsconfig.json': {
    compilerOptions: {
      module: 'Node16',
      target: 'ES2022',
      outDir: './build',
      rootDir: './src',
      types: ['node'],
      skipLibCheck: true,
    },
    include: ['src'],
  },
  'src/index.ts': `${imports}
import { z } from 'zod';
const server = new McpServer({ name: 'weather', version: '1.0.0' });
server.registerTool('get_forecast', { description: 'Get the forecast for a city', inputSchema: z.object({ days: z.number() }) }, async ({ days }) => ({
  content: [{ type: 'text' as const, text: 'Sunny and mild for ' + days + ' days' }],
}));
await server.connect(new StdioServerTransport());
`,
});

const python = (start, end) => ({
  'pyproject.toml': '[project]\nname = "weather"\n',
  'server.py': `${start}

@mcp.tool()
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b

@mcp.tool()
def get_forecast(days: int) -> dict:
    """Get the forecast."""
    return {"sky": "sunny", "low": 11}
${end && `\nif __name__ == "__main__":\n    ${end}`}
`,
});

const go = {
  'cmd/weather/main.go': `package main
import ("context"; "log"; "github.com/modelcontextprotocol/go-sdk/mcp")
type Input struct { Days int \`json:"days"\` }
type Output struct { Sky string \`json:"sky"\` }
func main() {
  server := mcp.NewServer(&mcp.Implementation{Name: "weather", Version: "v1.0.0"}, nil)
  mcp.AddTool(server, &mcp.Tool{Name: "get_forecast", Description: "get the forecast"}, func(context.Context, *mcp.CallToolRequest, Input) (*mcp.CallToolResult, Output, error) {
    return nil, Output{"sunny"}, nil
  })
  if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil { log.Fatal(err) }
}
`,
};

it.each([
  ['TypeScript 1', typescript(TYPESCRIPT_1), 'node build/index.js'],
  ['TypeScript 2', typescript(TYPESCRIPT_2), 'node build/index.js'],
  ['the Python SDK', python(PYTHON_SDK, ''), 'mcp run server.py'],
  [
    'the Python SDK over HTTP',
    python(PYTHON_SDK, 'mcp.run(transport="streamable-http")'),
    { url: 'http://localhost:8000/mcp', start: 'python3 server.py' },
  ],
  ['FastMCP', python(FASTMCP, 'mcp.run()'), 'python3 server.py'],
  ['Go', go, 'go run ./cmd/weather'],
])('init and then test pass with no edit on a first server in %s', { timeout: 240_000 }, async (_, files, target) => {
  const place = project(files);
  expect(await cli(['init'], place)).toMatchObject({ code: 0, stderr: '' });
  expect(parse(readFileSync(join(place.cwd, 'mcp-assay.config.yaml'), 'utf8'))).toEqual({ target });
  const { code, json } = await cli(['test', '--json'], place);
  expect([code, json().tests]).toEqual([
    0,
    expect.arrayContaining([expect.objectContaining({ name: 'get_forecast answers', outcome: 'pass' })]),
  ]);
});
