// A lending library, made by formula so that every run sees the same records.

export interface Author {
  id: number;
  name: string;
  country: string;
}

export interface Book {
  id: number;
  title: string;
  author_id: number;
  genre: string;
  year: number;
  price: number;
}

export interface Loan {
  id: number;
  book_id: number;
  member: string;
  due: string;
  status: string;
}

const FIRST: string[] = [
  'Amara',
  'Bruno',
  'Chiyo',
  'Dagny',
  'Emeka',
  'Farah',
  'Goran',
  'Hélène',
  'Ilya',
  'Jun',
  'Kavya',
];
const LAST: string[] = ['Okafor', 'Lindqvist', 'Moreau', 'Tanaka', 'Novak', 'Haddad', 'Reyes'];
const COUNTRIES: string[] = ['Nigeria', 'Sweden', 'France', 'Japan', 'Chile'];
const MOODS: string[] = ['Silent', 'Amber', 'Northern', 'Hidden', 'Last', 'Winter', 'Distant'];
const THINGS: string[] = ['Harbour', 'Orchard', 'Atlas', 'Lantern', 'River', 'Garden', 'Archive', 'Bridge', 'Tide'];
const GENRES: string[] = ['fiction', 'history', 'science', 'poetry', 'travel'];
const STATUSES: string[] = ['returned', 'open', 'returned', 'overdue'];

function pick(values: string[], n: number): string {
  return values[n % values.length] ?? '';
}

function rows<Row>(count: number, make: (id: number) => Row): Row[] {
  return Array.from({ length: count }, (_, index) => make(index + 1));
}

export const AUTHORS: Author[] = rows(70, (id) => ({
  id,
  name: `${pick(FIRST, id)} ${pick(LAST, id)}`,
  country: pick(COUNTRIES, id),
}));

export const BOOKS: Book[] = rows(1500, (id) => ({
  id,
  title: `The ${pick(MOODS, id)} ${pick(THINGS, id)}, volume ${Math.ceil(id / 63)}`,
  author_id: 1 + ((id * 13) % AUTHORS.length),
  genre: pick(GENRES, id),
  year: 1960 + ((id * 7) % 64),
  price: 5 + ((id * 37) % 160) / 4,
}));

export const LOANS: Loan[] = rows(4000, (id) => ({
  id,
  book_id: 1 + ((id * 17) % BOOKS.length),
  member: `member${1 + (id % 450)}@example.org`,
  due: new Date(Date.UTC(2025, 0, 1 + (id % 365))).toISOString().slice(0, 10),
  status: pick(STATUSES, id),
}));

function insert(table: string, records: object[]): string {
  const literal = (value: unknown): string => (typeof value === 'number' ? String(value) : `'${value}'`);
  const values: string[] = records.map((record) => `(${Object.values(record).map(literal).join(', ')})`);
  return `INSERT INTO ${table} VALUES\n${values.join(',\n')};`;
}

/** SQL that SQLite, DuckDB and Postgres all accept. */
export function librarySql(): string {
  return [
    'CREATE TABLE authors (id INTEGER PRIMARY KEY, name TEXT NOT NULL, country TEXT);',
    'CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT NOT NULL, author_id INTEGER REFERENCES authors (id),',
    '  genre TEXT, year INTEGER, price NUMERIC(6, 2));',
    'CREATE TABLE loans (id INTEGER PRIMARY KEY, book_id INTEGER REFERENCES books (id), member TEXT, due DATE, status TEXT);',
    insert('authors', AUTHORS),
    insert('books', BOOKS),
    insert('loans', LOANS),
    "CREATE VIEW overdue_loans AS SELECT * FROM loans WHERE status = 'overdue';",
  ].join('\n');
}

export function csv(records: object[]): string {
  const cell = (value: unknown): string => (String(value).includes(',') ? `"${value}"` : String(value));
  const lines: unknown[][] = [Object.keys(records[0] ?? {}), ...records.map((record) => Object.values(record))];
  return `${lines.map((line) => line.map(cell).join(',')).join('\n')}\n`;
}
