// What the servers with a store of their own find in it. All of it is drawn from the shop.
import { join } from 'node:path';
import { writeFiles } from '../field/files.js';
import { HOME, PROJECT } from '../field/paths.js';
import { exec } from '../field/processes.js';
import { type Row, shop } from '../field/shop.js';

export const GRAPH_FILE: string = join(HOME, 'memory.jsonl');
export const ASSISTANT_FILE: string = join(HOME, 'assistant.sqlite');

const inTurn = <T>(values: T[], { id }: Row): T | undefined => values[id % values.length];
const titleOf = (ticket: Row): string => `${ticket.subject} for order ${ticket.order_id}`;
const dayOf = (row: Row): string => String(row.created_at).slice(0, 10);

export function graph(): void {
  const { customers, products } = shop();
  const entity = (name: unknown, entityType: string, observations: string[]): object => ({
    type: 'entity',
    name,
    entityType,
    observations,
  });
  const [buyers, goods] = [customers.slice(0, 12), products.slice(0, 8)];
  const lines = [
    ...buyers.map((one) => entity(one.name, 'customer', [`Lives in ${one.country}`, `Has the ${one.tier} tier`])),
    ...goods.map((one) => entity(one.sku, 'product', [`Sold as ${one.name}`, `Costs ${one.price} euros`])),
    ...buyers.flatMap((one) => [
      { type: 'relation', from: one.name, to: inTurn(goods, one)?.sku, relationType: 'bought' },
      { type: 'relation', from: one.name, to: inTurn(goods.slice(0, 3), one)?.sku, relationType: 'reviewed' },
    ]),
  ];
  writeFiles(HOME, { 'memory.jsonl': lines.map((line) => JSON.stringify(line)).join('\n') });
}

export function todos(): void {
  const lines = shop()
    .tickets.slice(0, 24)
    .map((ticket) => {
      const mark = ticket.status === 'closed' ? 'x' : ' ';
      const priority = ticket.priority === 'normal' ? 'med' : ticket.priority;
      const due = ticket.id % 4 === 0 ? '' : ` (due: ${dayOf(ticket)})`;
      const tags = inTurn(['billing', 'shipping', 'shipping,returns'], ticket);
      return `- [${mark}] #${ticket.id} [${priority}]${due} (tags: ${tags}) ${titleOf(ticket)}\n`;
    });
  writeFiles(PROJECT, { '.claude/todos.md': `# Todos\n\n${lines.join('')}` });
}

/** The server keeps each record as JSON, in a table for its kind. */
const FILL_TABLES = `
import json, sqlite3, sys
with sqlite3.connect(sys.argv[1]) as db:
    for table, records in json.load(sys.stdin).items():
        db.execute(f"CREATE TABLE {table} (id TEXT PRIMARY KEY, data TEXT NOT NULL)")
        db.executemany(f"INSERT INTO {table} VALUES (?, ?)", [(one["id"], json.dumps(one)) for one in records])
`;

export async function assistant(): Promise<void> {
  const { tickets, products, customers } = shop();
  // Ids and times have the form that the server gives its own. Left out, the times would change with every read.
  const records = (kind: number, rows: Row[], fields: (row: Row) => object): object[] =>
    rows.map((row) => ({
      id: `0000000${kind}-0000-4000-8000-${String(row.id).padStart(12, '0')}`,
      created_at: `2025-03-01 10:${10 + row.id}:00`,
      updated_at: `2025-03-02 10:${10 + row.id}:00`,
      ...fields(row),
    }));
  const tables = {
    projects: records(1, products.slice(0, 8), (product) => ({
      name: `Launch ${product.sku}`,
      description: `Bring the ${product.name} to the shop.`,
      status: inTurn(['not_started', 'in_progress', 'on_hold', 'completed'], product),
      priority: inTurn(['low', 'medium', 'high'], product),
      tags: [product.category],
    })),
    todos: records(2, tickets.slice(0, 15), (ticket) => ({
      title: titleOf(ticket),
      description: ticket.body,
      completed: ticket.status === 'closed',
      priority: ticket.priority === 'normal' ? 'medium' : ticket.priority,
    })),
    calendar_events: records(3, customers.slice(0, 10), (customer) => ({
      title: `Call with ${customer.name}`,
      start_time: `${dayOf(customer)}T09:00:00Z`,
      end_time: `${dayOf(customer)}T10:00:00Z`,
      attendees: [customer.email],
    })),
    documents: records(4, products.slice(0, 8), (product) => ({
      title: `Data sheet of ${product.sku}`,
      file_path: '',
      document_type: 'other',
      size_bytes: 0,
      external_url: `https://shop.example/sheets/${product.sku}`,
      tags: [product.category, inTurn(['draft', 'final'], product)],
    })),
  };
  await exec('python3', ['-c', FILL_TABLES, ASSISTANT_FILE], { input: JSON.stringify(tables) });
}
