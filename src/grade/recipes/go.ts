import type { Cookbook } from './types.js';

export const GO_SDK: Cookbook = {
  title: 'the Go SDK',
  recipes: {
    description: { code: 'Description: "Returns one order with its item and status. Use it once you have an ID.",' },
    'read-only': { code: 'Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},' },
    destructive: { code: 'Annotations: &mcp.ToolAnnotations{DestructiveHint: jsonschema.Ptr(true)},' },
    input: { code: 'OrderID string `json:"order_id" jsonschema:"The ID of an order, such as A-1."`' },
    error: { code: 'return nil, nil, fmt.Errorf("no order has the order_id %s", in.OrderID)' },
    log: { cause: 'fmt.Println writes to stdout, which carries the protocol.', code: 'log.Println("Starting")' },
    page: {
      code: `type ListInput struct {
  Limit  uint \`json:"limit,omitempty" jsonschema:"How many to return. 20 by default, and 100 at most."\`
  Offset uint \`json:"offset,omitempty" jsonschema:"How many to skip."\`
}
func list(in ListInput) any {
  rest := orders[min(in.Offset, uint(len(orders))):]
  size := min(cmp.Or(in.Limit, 20), 100, uint(len(rest)))
  return map[string]any{"orders": rest[:size], "total": len(orders)}
}`,
    },
    'empty-list': { cause: 'Go encodes a nil slice as null.', code: 'found := []Order{}' },
  },
};
