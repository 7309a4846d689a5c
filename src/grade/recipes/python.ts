import type { Cookbook } from './types.js';

const FIELD = 'from typing import Annotated\nfrom pydantic import Field';

const SHARED: Cookbook['recipes'] = {
  description: { code: '"""Returns one order with its item and status. Use it once you have an ID."""' },
  'read-only': {
    code: 'from mcp.types import ToolAnnotations\n@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))',
  },
  destructive: {
    code: 'from mcp.types import ToolAnnotations\n@mcp.tool(annotations=ToolAnnotations(destructiveHint=True))',
  },
  input: { code: `${FIELD}\norder_id: Annotated[str, Field(description="The ID of an order, such as A-1.")],` },
  log: {
    cause: 'print writes to stdout, which carries the protocol.',
    code: 'import sys\nprint("Starting", file=sys.stderr)',
  },
  page: {
    code: `${FIELD}
def list_orders(
    limit: Annotated[int, Field(ge=1, le=100, description="How many to return.")] = 20,
    offset: Annotated[int, Field(ge=0, description="How many to skip.")] = 0,
) -> dict:
    """Lists the orders a page at a time, with their total."""
    return {"orders": orders[offset : offset + limit], "total": len(orders)}`,
  },
};

const raising = (module: string): string =>
  `from ${module} import ToolError\nraise ToolError(f"No order has the order_id {order_id}.")`;
const RETURNS_SUCCESS = 'Whatever a tool returns is a success, so it must raise.';

export const PYTHON_SDK: Cookbook = {
  title: 'the Python SDK',
  recipes: {
    ...SHARED,
    input: { cause: "The SDK leaves a docstring's Args out of the schema.", code: SHARED.input?.code ?? '' },
    error: {
      cause: `${RETURNS_SUCCESS} In version 1, ToolError is in mcp.server.fastmcp.exceptions.`,
      code: raising('mcp.server.mcpserver.exceptions'),
    },
  },
};

export const FASTMCP: Cookbook = {
  title: 'FastMCP',
  recipes: { ...SHARED, error: { cause: RETURNS_SUCCESS, code: raising('fastmcp.exceptions') } },
};
