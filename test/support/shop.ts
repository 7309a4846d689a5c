import { integer, object, server, string, tool, writer } from './fixtures.js';

/** A store that must be opened first, with an order whose ID no tool lists. */
export function shop(state = {}, more = []) {
  return server({
    state: { isOpen: false, orders: { 'A-9': { id: 'A-9', item: 'desk', price: 12.5, tags: ['oak'] } }, ...state },
    tools: [
      writer('open_store', 'Sets the store up for this connection.', object(), {
        run: (_, state) => Object.assign(state, { isOpen: true }) && text('Opened.'),
      }),
      writer('create_order', 'Creates an order.', object({ item: string() }, ['item']), {
        run: ({ item }, { orders, inText }) => {
          const id = `B-${process.pid}-${Object.keys(orders).length}`;
          orders[id] = { id, item, at: new Date().toISOString() };
          return inText ? text(`Created order ${id}.`) : json(orders[id]);
        },
      }),
      tool('get_order', {
        inputSchema: object({ id: string(), depth: integer() }, ['id']),
        run: ({ id }, { isOpen, orders, item }) =>
          !isOpen
            ? refuse('Open the store first.')
            : orders[id]
              ? json({ ...orders[id], ...(item && { item }) })
              : refuse('Order not found'),
      }),
      writer('close_store', 'Sets the store down again.', object()),
      ...more,
    ],
  });
}

export const SHOP_TESTS = `setup:
  - tool: open_store
tests:
  - name: a new order can be read back
    steps:
      - { tool: create_order, arguments: { item: lamp }, as: made }
      - tool: get_order
        arguments: { id: "{{made.data.id}}" }
        expect: { data: { item: lamp } }
      - tool: get_order
        arguments: { id: nope }
        expect: { error: true, text: not found }
`;
