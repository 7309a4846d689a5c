import { type Row, shop, type Table } from '../shop.js';
import type { Backend } from '../types.js';
import { type Answer, serve } from './http.js';
import { OPENAPI, PAGE, RESOURCES, type Resource } from './rest-spec.js';

export const REST_URL = 'http://127.0.0.1:8088';
export const REST_SPEC_URL = `${REST_URL}/openapi.json`;

let tables: Record<Table, Row[]>;
let nextId = 10_001;

const refuse = (status: number, error: string): Answer => [status, { error }];

/** Says what is wrong with the given fields, if anything is. */
function faultIn({ fields }: Resource, given: object, required: string[] = []): string | undefined {
  const missing = required.find((name) => !Object.hasOwn(given, name));
  if (missing) return `${missing} is required`;
  for (const [name, value] of Object.entries(given)) {
    const field = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (!field) return `${name} is not a field. Use ${Object.keys(fields).join(', ')}`;
    if (field.type === 'integer' ? !Number.isInteger(value) : typeof value !== field.type)
      return `${name} must be of type ${field.type}`;
    if (field.enum && !field.enum.includes(value)) return `${name} must be one of ${field.enum.join(', ')}`;
  }
  return undefined;
}

function list(resource: Resource, query: URLSearchParams): Answer {
  const [limit, offset] = [Number(query.get('limit') ?? PAGE.usual), Number(query.get('offset') ?? 0)];
  if (!Number.isInteger(limit) || limit < 1 || limit > PAGE.most)
    return refuse(400, `limit must be an integer from 1 to ${PAGE.most}`);
  if (!Number.isInteger(offset) || offset < 0) return refuse(400, 'offset must be an integer of 0 or more');
  const filters = [...query]
    .filter(([name]) => resource.filters.includes(name))
    .map(([name, value]) => [name, resource.fields[name]?.type === 'integer' ? Number(value) : value] as const);
  const fault = faultIn(resource, Object.fromEntries(filters));
  if (fault) return refuse(400, fault);
  const rows = tables[resource.table].filter((row) => filters.every(([name, value]) => row[name] === value));
  const next = offset + limit < rows.length ? offset + limit : null;
  return [200, { items: rows.slice(offset, offset + limit), total: rows.length, next_offset: next }];
}

/** Changes the row, or makes one if there is none. */
function write(resource: Resource, body: string, row?: Row): Answer {
  let given: object;
  try {
    given = { ...JSON.parse(body || '{}') };
  } catch {
    return refuse(400, 'The body must be JSON');
  }
  const fault = faultIn(resource, given, row ? [] : resource.required);
  if (fault) return refuse(400, fault);
  if (row) return [200, Object.assign(row, given)];
  const made: Row = { id: nextId++, ...given };
  tables[resource.table].push(made);
  return [201, made];
}

function answer(method: string, url: URL, body: string): Answer {
  if (url.href === REST_SPEC_URL) return [200, OPENAPI];
  const [, table, id] = url.pathname.split('/');
  const resource = RESOURCES.find((one) => one.table === table);
  if (!resource) return refuse(404, 'No such path');
  const allowed = !resource.required ? ['GET'] : id === undefined ? ['GET', 'POST'] : ['GET', 'PATCH', 'DELETE'];
  if (!allowed.includes(method)) return refuse(405, `Use ${allowed.join(' or ')}`);
  if (id === undefined) return method === 'GET' ? list(resource, url.searchParams) : write(resource, body);
  const rows = tables[resource.table];
  const row = rows.find((one) => String(one.id) === id);
  if (!row) return refuse(404, `${resource.one} ${id} not found`);
  if (method === 'GET') return [200, row];
  if (method === 'PATCH') return write(resource, body, row);
  rows.splice(rows.indexOf(row), 1);
  return [200, { deleted: row.id }];
}

/** The shop behind a small REST API with an OpenAPI document. It lives in memory. */
export const REST: Backend = {
  name: 'rest',
  packages: [],
  start() {
    tables = shop();
    return serve(REST_URL, answer);
  },
  snapshot: async () =>
    Object.fromEntries(
      Object.entries(tables).flatMap(([table, rows]) => rows.map((row) => [`${table}/${row.id}`, JSON.stringify(row)])),
    ),
};
