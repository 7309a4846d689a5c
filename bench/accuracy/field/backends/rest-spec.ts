import type { Table } from '../shop.js';

export interface Field {
  type: 'string' | 'integer' | 'number';
  description: string;
  enum?: string[];
}

export interface Resource {
  table: Table;
  /** Its singular, as it appears in the names of operations. */
  one: string;
  fields: Record<string, Field>;
  /** What a new record needs. Without it, the resource can only be read. */
  required?: string[];
  filters: string[];
}

const words = (description: string, ...values: string[]): Field => ({
  type: 'string',
  description,
  ...(values.length > 0 && { enum: values }),
});
const whole = (description: string): Field => ({ type: 'integer', description });

export const RESOURCES: Resource[] = [
  {
    table: 'customers',
    one: 'Customer',
    fields: {
      name: words('Full name'),
      email: words('Email address'),
      country: words('Two-letter country code'),
      tier: words('Loyalty tier', 'basic', 'silver', 'gold'),
    },
    required: ['name', 'email'],
    filters: ['country', 'tier'],
  },
  {
    table: 'products',
    one: 'Product',
    fields: { category: words('Department', 'kitchen', 'garden', 'office', 'bedroom') },
    filters: ['category'],
  },
  {
    table: 'orders',
    one: 'Order',
    fields: {
      customer_id: whole('ID of the customer'),
      product_id: whole('ID of the product'),
      quantity: whole('Number of items'),
      status: words('Stage of the order', 'pending', 'paid', 'shipped', 'delivered', 'cancelled'),
      note: words('Note for the courier'),
    },
    required: ['customer_id', 'product_id', 'quantity'],
    filters: ['status', 'customer_id'],
  },
  {
    table: 'tickets',
    one: 'Ticket',
    fields: {
      customer_id: whole('ID of the customer'),
      subject: words('One-line summary'),
      body: words('The message'),
      status: words('Stage of the ticket', 'open', 'waiting', 'closed'),
      priority: words('Urgency', 'low', 'normal', 'high'),
    },
    required: ['customer_id', 'subject'],
    filters: ['status', 'priority'],
  },
];

export const PAGE = { usual: 20, most: 100 };

function pathsOf({ table, one, fields, required, filters }: Resource): [string, object][] {
  const noun = one.toLowerCase();
  const id = { name: `${noun}Id`, in: 'path', required: true, description: `ID of the ${noun}`, schema: whole('ID') };
  const operation = (operationId: string, summary: string, rest: object): object => ({
    operationId,
    summary,
    responses: { 200: { description: 'Success' } },
    ...rest,
  });
  const body = (needed?: string[]): object => ({
    required: true,
    content: { 'application/json': { schema: { type: 'object', properties: fields, required: needed } } },
  });
  const query = Object.entries({
    limit: { ...whole('Records on a page'), minimum: 1, maximum: PAGE.most, default: PAGE.usual },
    offset: { ...whole('Records to skip'), minimum: 0, default: 0 },
    ...Object.fromEntries(Object.entries(fields).filter(([name]) => filters.includes(name))),
  }).map(([name, schema]) => ({ name, in: 'query', description: schema.description, schema }));
  const all = {
    get: operation(`list${one}s`, `List ${table}, a page at a time`, { parameters: query }),
    post: required && operation(`create${one}`, `Create a new ${noun}`, { requestBody: body(required) }),
  };
  const single = {
    get: operation(`get${one}`, `Get one ${noun} by its ID`, { parameters: [id] }),
    patch: required && operation(`update${one}`, `Update one ${noun}`, { parameters: [id], requestBody: body() }),
    delete: required && operation(`delete${one}`, `Delete one ${noun}`, { parameters: [id] }),
  };
  return [
    [`/${table}`, all],
    [`/${table}/{${id.name}}`, single],
  ];
}

export const OPENAPI: object = {
  openapi: '3.0.3',
  info: { title: 'Shop', version: '1.0.0' },
  paths: Object.fromEntries(RESOURCES.flatMap(pathsOf)),
};
