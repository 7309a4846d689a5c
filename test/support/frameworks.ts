// Projects in the four frameworks that get recipes. scripts/install-frameworks.mjs fetches what they need.
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.js';
import { folder } from './fixtures.js';

const CACHE = join(ROOT, 'node_modules/.cache/frameworks');
export const hasFrameworks = existsSync(join(CACHE, 'ready'));

/** A project in a folder of its own, with its dependencies at hand and no network. */
export function project(files) {
  const cwd = folder(files);
  const env = { PATH: `${CACHE}/python/bin:${ROOT}node_modules/.bin:${process.env.PATH}`, HOME: folder() };
  if (files['package.json']) cpSync(join(CACHE, 'node/node_modules'), join(cwd, 'node_modules'), { recursive: true });
  if (Object.keys(files).some((name) => name.endsWith('.go'))) {
    for (const name of ['go.mod', 'go.sum']) cpSync(join(CACHE, 'go', name), join(cwd, name));
    // A server gets few variables, and Go reads this file under its HOME.
    mkdirSync(join(env.HOME, '.config/go'), { recursive: true });
    writeFileSync(
      join(env.HOME, '.config/go/env'),
      `GOMODCACHE=${CACHE}/go-modules\nGOCACHE=${CACHE}/go-builds\nGOPROXY=off\n`,
    );
  }
  return { cwd, env };
}

const python = (start) => ({
  careless: {
    description: '',
    'read-only': '@mcp.tool()',
    destructive: '@mcp.tool(annotations={"readOnlyHint": False, "destructiveHint": False})',
    input: 'order_id: str,',
    error: 'return "Error: could not load the order"',
    log: 'print("Starting", flush=True)',
    page: 'def list_orders() -> list[dict]:\n    """Lists all of the orders that the shop has."""\n    return orders',
  },
  files(parts) {
    const isImport = (line) => /^(from|import) /.test(line);
    const imports = Object.values(parts).flatMap((code) => code.split('\n').filter(isImport));
    const part = (topic) =>
      parts[topic]
        .split('\n')
        .filter((line) => !isImport(line))
        .join('\n');
    return {
      'server.py': `${[...imports, start].join('\n')}
orders = [{"id": f"A-{n}", "item": f"Lamp number {n} in brushed brass", "status": "paid"} for n in range(1, 400)]

${part('read-only')}
${part('page')}

${part('read-only')}
def get_order(
    ${part('input')}
) -> dict | str:
    ${part('description')}
    for order in orders:
        if order["id"] == order_id:
            return order
    ${part('error')}

${part('destructive')}
def delete_order(
    ${part('input')}
) -> str:
    """Deletes an order for good, with all of its lines."""
    return "Deleted."

if __name__ == "__main__":
    ${part('log')}
    mcp.run()
`,
    };
  },
});

const typescript = (imports, more = {}) => ({
  careless: {
    description: '',
    'read-only': '',
    destructive: 'annotations: { readOnlyHint: false, destructiveHint: false },',
    input: 'order_id: z.string(),',
    error: "return { content: [{ type: 'text', text: 'Error: could not load the order' }] };",
    log: "console.log('Starting');",
    page: '}, async () => {\nconst page = orders;',
    ...more,
  },
  files: (parts) => ({
    'package.json': { type: 'module' },
    'server.js': `${imports}
import { z } from 'zod';
const server = new McpServer({ name: 'shop', version: '1.0.0' });
const orders = Array.from({ length: 400 }, (_, n) => ({ id: 'A-' + (n + 1), item: 'Lamp number ' + n + ' in brushed brass', status: 'paid' }));
const json = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
server.registerTool('list_orders', {
  description: 'Lists the orders that the shop has.',
  ${parts['read-only']}
  ${parts.page}
  return json(page);
});
server.registerTool('get_order', {
  ${parts.description}
  ${parts['read-only']}
  inputSchema: z.object({ ${parts.input} }),
}, async ({ order_id }) => {
  const order = orders.find(({ id }) => id === order_id);
  if (order) return json(order);
  ${parts.error}
});
server.registerTool('count_orders', {
  description: 'Returns how many orders the shop has in all.',
  ${parts['read-only']}
  ${parts.dialect ?? 'outputSchema: z.object({ count: z.number() }),'}
}, async () => ({ ...json({ count: 400 }), structuredContent: { count: 400 } }));
server.registerTool('delete_order', {
  description: 'Deletes an order for good, with all of its lines.',
  ${parts.destructive}
  inputSchema: z.object({ ${parts.input} }),
}, async () => json('Deleted.'));
${parts.log}
await server.connect(new StdioServerTransport());
`,
  }),
});

const go = {
  careless: {
    description: '',
    'read-only': '',
    destructive: 'Annotations: &mcp.ToolAnnotations{DestructiveHint: jsonschema.Ptr(false)},',
    input: 'OrderID string `json:"order_id"`',
    error:
      'return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Error: could not load the order"}}}, nil, nil',
    log: 'fmt.Println("Starting")',
    page: 'type ListInput struct{}\nfunc list(in ListInput) any { return map[string]any{"orders": orders} }',
    'empty-list': 'var found []Order',
  },
  files: (parts) => ({
    'main.go': `package main
import ("cmp"; "context"; "fmt"; "log"; "strings"; "github.com/google/jsonschema-go/jsonschema"; "github.com/modelcontextprotocol/go-sdk/mcp")
var _ = cmp.Or[int]
type Order struct { ID string \`json:"id"\`; Item string \`json:"item"\` }
type Input struct {
  ${parts.input}
}
type Search struct { Query string \`json:"query" jsonschema:"Words of the item."\` }
var orders []Order
${parts.page}
func main() {
  for n := 1; n < 500; n++ { orders = append(orders, Order{fmt.Sprint("A-", n), fmt.Sprint("Lamp number ", n, " in brushed brass")}) }
  server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1.0.0"}, nil)
  mcp.AddTool(server, &mcp.Tool{
    Name: "list_orders", Description: "Lists the orders that the shop has.",
    ${parts['read-only']}
  }, func(_ context.Context, _ *mcp.CallToolRequest, in ListInput) (*mcp.CallToolResult, any, error) { return nil, list(in), nil })
  mcp.AddTool(server, &mcp.Tool{
    Name: "get_order",
    ${parts.description}
    ${parts['read-only']}
  }, func(_ context.Context, _ *mcp.CallToolRequest, in Input) (*mcp.CallToolResult, any, error) {
    for _, order := range orders { if order.ID == in.OrderID { return nil, order, nil } }
    ${parts.error}
  })
  mcp.AddTool(server, &mcp.Tool{
    Name: "search_orders", Description: "Finds the first few orders whose item holds some words.",
    ${parts['read-only']}
  }, func(_ context.Context, _ *mcp.CallToolRequest, in Search) (*mcp.CallToolResult, any, error) {
    ${parts['empty-list']}
    for _, order := range orders { if len(found) < 5 && strings.Contains(order.Item, in.Query) { found = append(found, order) } }
    return nil, map[string]any{"orders": found}, nil
  })
  mcp.AddTool(server, &mcp.Tool{
    Name: "delete_order", Description: "Deletes an order for good, with all of its lines.",
    ${parts.destructive}
  }, func(_ context.Context, _ *mcp.CallToolRequest, in Input) (*mcp.CallToolResult, any, error) { return nil, nil, nil })
  ${parts.log}
  if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil { log.Fatal(err) }
}
`,
  }),
};

export const TYPESCRIPT_1 = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';`;
export const TYPESCRIPT_2 = `import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';`;
export const PYTHON_SDK = 'from mcp.server import MCPServer\nmcp = MCPServer("shop")';
export const FASTMCP = 'from fastmcp import FastMCP\nmcp = FastMCP("shop")';

/** A first draft of a shop in each framework, with one part for each topic that a recipe can replace. */
export const DRAFTS = [
  ['typescript-sdk', 1, typescript(TYPESCRIPT_1, { dialect: 'outputSchema: z.object({ count: z.number() }),' })],
  ['typescript-sdk', 2, typescript(TYPESCRIPT_2)],
  ['python-sdk', 2, python(PYTHON_SDK)],
  ['fastmcp', 4, python(FASTMCP)],
  ['go-sdk', 1, go],
];
