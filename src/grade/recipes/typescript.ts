import type { Cookbook } from './types.js';

export const TYPESCRIPT_SDK: Cookbook = {
  title: 'the TypeScript SDK',
  recipes: {
    description: { code: "description: 'Returns one order with its item and status. Use it once you have an ID.'," },
    'read-only': { code: 'annotations: { readOnlyHint: true },' },
    destructive: { code: 'annotations: { destructiveHint: true },' },
    input: { code: "order_id: z.string().describe('The ID of an order, such as A-1.')," },
    error: {
      code: "return { isError: true, content: [{ type: 'text', text: `No order has the order_id ${order_id}.` }] };",
    },
    log: { cause: 'console.log writes to stdout, which carries the protocol.', code: "console.error('Starting');" },
    page: {
      code: `inputSchema: z.object({
  limit: z.number().int().min(1).max(100).default(20).describe('How many to return.'),
  offset: z.number().int().min(0).default(0).describe('How many to skip.'),
}),
}, async ({ limit, offset }) => {
  const page = { orders: orders.slice(offset, offset + limit), total: orders.length };`,
    },
    dialect: {
      cause: 'Version 1 of the SDK writes draft-07 unless a Zod 4 schema names its dialect. Version 2 writes 2020-12.',
      code: "outputSchema: z.object({ count: z.number() }).meta({ $schema: 'https://json-schema.org/draft/2020-12/schema' }),",
    },
  },
};
