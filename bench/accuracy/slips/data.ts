// What the servers with a store of their own find in it. All of it is drawn from the shop.
import { join } from 'node:path';
import { writeFiles } from '../field/files.js';
import { HOME, PROJECT } from '../field/paths.js';
import { exec } from '../field/processes.js';
import { type Row, shop } from '../field/shop.js';

export const GRAPH_FILE: string = join(HOME, 'memory.jsonl');
export const ASSISTANT_FILE: string = join(HOME, 'assistant.sqlite');
export const REQUESTS_FILE: string = join(HOME, 'tasks.json');
export const TODO_TXT_FILE: string = join(HOME, 'todo.txt');
export const OPERATIONS_FILE: string = join(HOME, 'ops.db');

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

/** Six requests of three tasks each, at every stage from untouched to approved as a whole. */
export function requests(): void {
  const steps = ['Look up the order', 'Agree on a remedy', 'Write to the customer'];
  const stages = [
    { done: 3, approved: 3, completed: true },
    { done: 1, approved: 1, completed: false },
    { done: 0, approved: 0, completed: false },
    { done: 2, approved: 1, completed: false },
    { done: 3, approved: 2, completed: false },
    { done: 0, approved: 0, completed: false },
  ];
  const { tickets } = shop();
  const all = stages.map(({ done, approved, completed }, index) => {
    const ticket = tickets[index] as Row;
    return {
      requestId: `req-${ticket.id}`,
      originalRequest: titleOf(ticket),
      splitDetails: ticket.body,
      tasks: steps.map((step, at) => ({
        id: `task-${index * steps.length + at + 1}`,
        title: `${step} (${ticket.order_id})`,
        description: `Step ${at + 1} of ticket ${ticket.id}, from customer ${ticket.customer_id}.`,
        done: at < done,
        approved: at < approved,
        completedDetails: at < done ? `Done on ${dayOf(ticket)}.` : '',
      })),
      completed,
    };
  });
  writeFiles(HOME, { 'tasks.json': { requests: all } });
}

export function todoTxt(): void {
  const letters: Record<string, string> = { high: 'A', normal: 'B', low: 'C' };
  const lines = shop()
    .tickets.slice(0, 24)
    .map((ticket) => {
      const start = ticket.status === 'closed' ? 'x 2026-01-05' : `(${letters[String(ticket.priority)]})`;
      const project = inTurn(['billing', 'shipping', 'returns'], ticket);
      const context = inTurn(['phone', 'email', 'warehouse', 'office'], ticket);
      return `${start} ${dayOf(ticket)} ${titleOf(ticket)} +${project} @${context}\n`;
    });
  writeFiles(HOME, { 'todo.txt': lines.join('') });
}

/** A table's columns are the fields of its records, in their order, and the first is its key. */
const FILL_COLUMNS = `
import json, sqlite3, sys
with sqlite3.connect(sys.argv[1]) as db:
    for table, records in json.load(sys.stdin).items():
        names = list(records[0])
        kind = lambda name: "REAL" if name.endswith("_aed") else "INTEGER" if type(records[0][name]) is int else "TEXT"
        columns = ", ".join(f"{name} {kind(name)}" for name in names)
        db.execute(f"CREATE TABLE {table} ({columns}, PRIMARY KEY ({names[0]}))")
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(names))})", [list(one.values()) for one in records])
`;

/** Left to itself, the server makes up records whose dates follow the clock. */
export async function operations(): Promise<void> {
  const { customers, products, orders, tickets } = shop();
  const [people, goods] = [customers.slice(0, 6), products.slice(0, 4)];
  const contactOf = (row: Row): string => `C-${1001 + (row.id % people.length)}`;
  const ownerOf = (row: Row): string | undefined => inTurn(['hamza', 'sana', 'ali'], row);
  const timeOf = (row: Row): string => `${String(row.created_at).slice(0, 19)}Z`;
  const tables = {
    contacts: people.map((customer) => ({
      id: `C-${1000 + customer.id}`,
      name: customer.name,
      company: inTurn(['Harbour Cafe', 'Linden Hotel', 'Northgate Offices'], customer),
      email: customer.email,
      phone: `+1202555010${customer.id}`,
      city: inTurn(['Berlin', 'Lyon', 'Leeds', 'Osaka'], customer),
      owner: ownerOf(customer),
      tags: JSON.stringify([customer.tier]),
      created_at: dayOf(customer),
    })),
    deals: orders.slice(0, 6).map((order) => ({
      id: `D-${2000 + order.id}`,
      contact_id: contactOf(order),
      title: `Yearly supply of SKU-${1000 + Number(order.product_id)}`,
      stage: inTurn(['lost', 'new', 'qualified', 'proposal', 'negotiation', 'won'], order),
      value_aed: Math.round(Number(order.total)) * 12,
      expected_close: `2026-02-${10 + order.id}`,
      updated_at: timeOf(order),
    })),
    tasks: tickets.slice(0, 8).map((ticket) => ({
      id: `T-${3000 + ticket.id}`,
      contact_id: contactOf(ticket),
      title: titleOf(ticket),
      due_date: `2026-01-${10 + ticket.id}`,
      assignee: ownerOf(ticket),
      status: ticket.status === 'closed' ? 'done' : 'open',
      created_at: timeOf(ticket),
      completed_at: ticket.status === 'closed' ? '2026-01-05T09:00:00Z' : null,
    })),
    notes: tickets.slice(8, 11).map((ticket) => ({
      id: `N-${4000 + ticket.id}`,
      contact_id: contactOf(ticket),
      text: ticket.body,
      author: ownerOf(ticket),
      created_at: timeOf(ticket),
    })),
    inventory: goods.map((product) => ({
      sku: product.sku,
      name: product.name,
      qty: inTurn([10, 120, 4, 45], product),
      reorder_level: 10,
      unit_price_aed: product.price,
      supplier: inTurn(['Alder Wholesale', 'Brook Supplies'], product),
    })),
    orders: orders.slice(6, 9).map((order) => ({
      id: `SO-${5000 + order.id}`,
      contact_id: contactOf(order),
      sku: inTurn(goods, order)?.sku,
      qty: order.quantity,
      total_aed: Math.round(Number(inTurn(goods, order)?.price) * Number(order.quantity) * 100) / 100,
      status: inTurn(['confirmed', 'shipped', 'delivered'], order),
      created_at: timeOf(order),
    })),
  };
  await exec('python3', ['-c', FILL_COLUMNS, OPERATIONS_FILE], { input: JSON.stringify(tables) });
}
