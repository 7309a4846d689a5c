import { shop } from '../shop.js';
import type { Backend } from '../types.js';
import { serve } from './http.js';

export const SITE_URL = 'http://127.0.0.1:8080';

const page = (title: string, body: string): string =>
  `<!doctype html><html lang="en"><title>${title}</title><h1>${title}</h1>
  <nav><a href="/">Home</a> <a href="/orders.html">Orders</a> <a href="/help.html">Help</a></nav>${body}</html>`;

/** A component registry in shadcn's format. */
function registry(): Record<string, object> {
  const items = ['button', 'card', 'price-tag', 'button-demo'].map((name) => ({
    name,
    type: name.endsWith('-demo') ? 'registry:example' : 'registry:ui',
    description: `The shop's ${name}.`,
    files: [{ path: `ui/${name}.tsx`, type: 'registry:ui', content: `export default () => <div id="${name}" />;\n` }],
  }));
  return {
    '/r/registry.json': { name: 'shop', homepage: SITE_URL, items },
    ...Object.fromEntries(items.map((item) => [`/r/${item.name}.json`, item])),
  };
}

function pages(): Record<string, string | object> {
  const rows = shop()
    .orders.slice(0, 600)
    .map(({ id, status, total, created_at }) => `<tr><td>${id}<td>${status}<td>${total}<td>${created_at}`);
  return {
    '/': page(
      'Shop',
      `<form action="/orders.html"><label>Search <input name="q"></label><button>Go</button></form>
      <script>console.log('Shop loaded'); console.warn('The cart is empty');</script>`,
    ),
    '/orders.html': page('Orders', `<table><tr><th>ID<th>Status<th>Total<th>Placed${rows.join('')}</table>`),
    '/help.html': page('Help', '<p>Orders ship within two days. Returns are free for thirty days.</p>'),
    ...registry(),
  };
}

/** Static pages, so nothing can change them. */
export const SITE: Backend = {
  name: 'site',
  packages: [],
  start() {
    const all = pages();
    return serve(SITE_URL, (_, { pathname }) => {
      const found = all[pathname];
      return found ? [200, found] : [404, page('Not found', '')];
    });
  },
  snapshot: async () => ({}),
};
