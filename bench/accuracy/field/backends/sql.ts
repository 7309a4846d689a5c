import { digest } from '../files.js';
import { type Row, shop } from '../shop.js';
import type { Snapshot } from '../types.js';

const literal = (value: Row[string]): string =>
  typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value);

/** The shop as a script. Dialects differ in the types of a generated key and of a time. */
export function shopSql(key: string, time: string): string {
  const inserts = Object.entries(shop()).map(([table, rows]) => {
    const values = rows.map((row) => `(${Object.values(row).map(literal).join(', ')})`);
    return `INSERT INTO ${table} VALUES ${values.join(',\n')};`;
  });
  const createdAt = `created_at ${time} DEFAULT CURRENT_TIMESTAMP`;
  return `
    CREATE TABLE customers (id ${key}, name TEXT NOT NULL, email TEXT NOT NULL UNIQUE, country TEXT, tier TEXT,
      ${createdAt});
    CREATE TABLE products (id ${key}, sku TEXT NOT NULL UNIQUE, name TEXT NOT NULL, category TEXT,
      price NUMERIC(10, 2), stock INTEGER);
    CREATE TABLE orders (id ${key}, customer_id INTEGER NOT NULL REFERENCES customers (id),
      product_id INTEGER NOT NULL REFERENCES products (id), quantity INTEGER NOT NULL, total NUMERIC(10, 2),
      status TEXT, note TEXT, ${createdAt});
    CREATE TABLE tickets (id ${key}, customer_id INTEGER NOT NULL REFERENCES customers (id),
      order_id INTEGER REFERENCES orders (id), subject TEXT NOT NULL, body TEXT, status TEXT, priority TEXT,
      ${createdAt});
    CREATE INDEX orders_by_customer ON orders (customer_id);
    CREATE VIEW customer_totals AS
      SELECT customer_id, count(*) AS orders, sum(total) AS spent FROM orders GROUP BY customer_id;
    ${inserts.join('\n')}`;
}

/** Each statement of a dump is a record, which covers the schema too. An altered row shows as one that is gone. */
export function snapshotDump(dump: string): Snapshot {
  const statements = dump
    .replace(/^(--|\\).*\n/gm, '')
    .split(';\n')
    .map((statement) => statement.trim())
    // A counter moves with every insert, even one that is taken back.
    .filter((statement) => !/^SELECT pg_catalog\.setval|^INSERT INTO sqlite_sequence/.test(statement));
  return Object.fromEntries(statements.map((one) => [`${one.slice(0, 100)} #${digest(one).slice(0, 12)}`, '']));
}
