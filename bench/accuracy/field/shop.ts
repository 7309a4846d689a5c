export type Row = { id: number } & Record<string, string | number | null>;
export type Table = 'customers' | 'products' | 'orders' | 'tickets';

const FIRST_NAMES = ['Ada', 'Bruno', 'Chen', 'Dalia', 'Emeka', 'Freya', 'Goran', 'Hana', 'Ines', 'Jonas', 'Zoë'];
const LAST_NAMES = ['Alvarez', 'Berg', 'Costa', 'Dubois', 'Eze', 'Fischer', 'Gupta', 'Haddad', 'Ito', "O'Neill"];
const GOODS = ['lamp', 'chair', 'kettle', 'rug', 'shelf', 'mirror', 'clock', 'vase', 'desk', 'basket'];
const MATERIALS = ['Oak', 'Steel', 'Linen', 'Copper', 'Glass', 'Wool', 'Bamboo', 'Clay'];
const COMPLAINTS = ['Parcel is late', 'Item arrived broken', 'Wrong colour', 'Refund not received', 'Invoice needed'];

/** The same 8,200 rows on every call. */
export function shop(): Record<Table, Row[]> {
  let state = 1;
  const upTo = (limit: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return 1 + (state % limit);
  };
  const pick = (values: (string | null)[]): string | null => values[upTo(values.length) - 1] ?? null;
  const time = (): string => new Date(Date.UTC(2024, 0, 1) + upTo(730 * 1440) * 60_000).toISOString();
  const rows = (count: number, fields: (id: number) => Record<string, string | number | null>): Row[] =>
    Array.from({ length: count }, (_, index) => ({ id: index + 1, ...fields(index + 1) }));

  const customers = rows(2000, (id) => ({
    name: `${pick(FIRST_NAMES)} ${pick(LAST_NAMES)}`,
    email: `customer${id}@shop.example`,
    country: pick(['DE', 'FR', 'GB', 'JP', 'NG', 'US']),
    tier: pick(['basic', 'basic', 'silver', 'gold']),
    created_at: time(),
  }));
  const products = rows(400, (id) => ({
    sku: `SKU-${1000 + id}`,
    name: `${pick(MATERIALS)} ${pick(GOODS)}`,
    category: pick(['kitchen', 'garden', 'office', 'bedroom']),
    price: (499 + upTo(200) * 100) / 100,
    stock: upTo(300) - 1,
  }));
  const orders = rows(5000, () => {
    const [product, quantity] = [upTo(products.length), upTo(5)];
    return {
      customer_id: upTo(customers.length),
      product_id: product,
      quantity,
      total: Math.round(Number(products[product - 1]?.price) * quantity * 100) / 100,
      status: pick(['pending', 'paid', 'shipped', 'delivered', 'cancelled']),
      note: pick([null, null, 'Leave with a neighbour', 'Wrap as a gift']),
      created_at: time(),
    };
  });
  const tickets = rows(800, () => {
    const [order, subject] = [upTo(orders.length), pick(COMPLAINTS)];
    return {
      customer_id: orders[order - 1]?.customer_id ?? null,
      order_id: order,
      subject,
      body: `${subject}. Please look at order ${order} and write back.`,
      status: pick(['open', 'waiting', 'closed']),
      priority: pick(['low', 'normal', 'high']),
      created_at: time(),
    };
  });
  return { customers, products, orders, tickets };
}
