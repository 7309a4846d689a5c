import { integer, object, server, string, tool, writer } from '../../../support/fixtures.js';

const choice = (values, extra) => string({ enum: values, ...extra });
const flag = (extra) => ({ ...string(extra), type: 'boolean' });
const byId = object({ book_id: integer() }, ['book_id']);
const fields = {
  title: string(),
  blurb: string(),
  genre: choice(['poetry', 'crime']),
  signed: flag(),
  due_date: string({ format: 'date' }),
};

const BOOKS = [
  'Marrow Lane',
  'Apple Winter',
  'Zinc Harbour',
  'Copper Field',
  'Yellow Tide',
  'Brass Orchard',
  'Nettle Road',
].map((title, at) => ({
  id: at + 1,
  title,
  blurb: 'Old.',
  genre: at % 2 ? 'crime' : 'poetry',
  signed: at % 3 === 0,
  archived: false,
  price: [14, 9, 31, 22, 5, 40, 17][at],
  added: `2025-0${at + 1}-10`,
  due_date: null,
}));

/** A library with an input of each kind. Each fault is one that an author could make in one line. */
export function library(bug) {
  return server({
    state: {
      bug,
      books: BOOKS,
      loans: [1, 1, 2, 3].map((book_id, at) => ({ id: 70 + at, book_id })),
      next: 8,
      seen: [],
    },
    tools: [
      tool('list_books', {
        description: 'Lists the books of the library, a page at a time.',
        inputSchema: object({
          genre: fields.genre,
          query: string({ description: 'Words of the title.' }),
          since: string({ description: 'Only books added on or after this date, as YYYY-MM-DD.' }),
          max_price: integer(),
          sort: choice(['title', 'price']),
          order: choice(['asc', 'desc'], { default: 'asc' }),
          verbose: flag(),
          limit: integer({ default: 5, maximum: 100 }),
          offset: integer(),
        }),
        run: (
          { genre, query = '', since = '', max_price = 99, sort, order = 'asc', verbose, limit, offset = 0 },
          { bug, books },
        ) => {
          const found = books.filter(
            (book) =>
              (!genre || (book.genre === genre && !(bug === 'filter-drops' && book.id < 3))) &&
              (bug === 'search-ignored' || book.title.toLowerCase().includes(query.toLowerCase())) &&
              (bug === 'range-reversed' && since ? book.added < since : book.added >= since) &&
              (bug === 'range-ignored' || book.price <= max_price),
          );
          const sign = (order === 'asc') !== (bug === 'sort-reversed') ? 1 : -1;
          if (sort && bug !== 'sort-ignored')
            found.sort((a, b) => (a[sort] < b[sort] ? -sign : a[sort] > b[sort] ? sign : 0));
          const start = bug === 'offset-alone' && limit === undefined ? 0 : offset;
          const page = found.slice(start, start + (limit ?? (bug === 'default' ? 3 : 5)));
          return json({
            books: page.map(({ blurb, ...book }) => (verbose && bug !== 'flag-ignored' ? { ...book, blurb } : book)),
            total: bug === 'total' ? page.length : found.length,
          });
        },
      }),
      tool('list_arrivals', {
        description: 'Lists the most recent books to arrive.',
        inputSchema: object({ count: integer() }),
        run: ({ count = 50 }, state) => {
          const all = state.books.slice(0, 7).map(({ title, added }) => ({ title, added }));
          if (state.bug === 'piles-up') state.seen.push(...all.slice(0, 1));
          return json([...state.seen, ...(state.bug === 'oldest' ? all : all.reverse())].slice(0, count));
        },
      }),
      tool('list_loans', {
        description: 'Lists the loans of one book.',
        inputSchema: byId,
        run: ({ book_id }, { bug, books, loans }) =>
          books.some(({ id }) => id === book_id)
            ? json(loans.filter((loan) => bug === 'children' || loan.book_id === book_id))
            : refuse('Book not found'),
      }),
      tool('get_book', {
        description: 'Returns one book of the library.',
        inputSchema: byId,
        run: ({ book_id }, { bug, books }) => {
          const book = books.find(({ id }) => id === (bug === 'wrong-record' && book_id < 7 ? book_id + 1 : book_id));
          return book
            ? json(bug === 'disagrees' && book_id < 8 ? { ...book, price: 0 } : book)
            : refuse('Book not found');
        },
      }),
      writer('add_book', 'Adds a book.', object(fields, ['title']), {
        run: (sent, state) => {
          const plain = {
            id: state.next++,
            blurb: '',
            genre: 'poetry',
            signed: false,
            archived: false,
            price: 12,
            added: '2025-09-10',
            due_date: null,
          };
          state.books = [
            ...state.books,
            { ...plain, ...sent, ...(state.bug === 'field-dropped' && { genre: 'poetry' }) },
          ];
          return json({ id: plain.id });
        },
      }),
      writer(
        'update_book',
        'Changes a book.',
        object({ ...byId.properties, ...fields, dry_run: flag() }, ['book_id']),
        {
          run: ({ book_id, dry_run, ...sent }, { bug, books }) => {
            const book = books.find(({ id }) => id === book_id);
            if (!book) return refuse('Book not found');
            if (bug === 'false-dropped' && !sent.signed) delete sent.signed;
            if (bug === 'genre-reset') sent.genre ??= 'poetry';
            const hit = bug === 'neighbour' ? books.filter(({ id }) => id > 7 && Math.abs(id - book_id) <= 1) : [book];
            for (const one of dry_run && bug !== 'dry-run' ? [] : hit) Object.assign(one, sent);
            return text('Updated.');
          },
        },
      ),
      writer('archive_book', 'Archives a book.', byId, {
        run: ({ book_id }, { bug, books }) => {
          const book = books.find(({ id }) => id === book_id);
          if (book && bug !== 'archive') book.archived = true;
          return book ? text('Archived.') : refuse('Book not found');
        },
      }),
      writer('delete_book', 'Deletes a book.', byId, {
        run: ({ book_id }, state) => {
          if (!state.books.some(({ id }) => id === book_id)) return refuse('Book not found');
          state.books = state.books.filter(({ id }) => (state.bug === 'delete-later' ? id < book_id : id !== book_id));
          return text('Deleted.');
        },
      }),
    ],
  });
}

/** Tables behind a tool that takes SQL and tools that take conditions. It reads just the SQL that a grader would write. */
export function tables(bug) {
  const table = string({ description: 'Name of the table.' });
  const free = { ...string(), type: 'object' };
  const moths = ['tiger', 'hawk', 'hawk', 'plume'].map((kind, at) => ({
    id: at + 1,
    kind,
    site: `Site ${'abcd'[at]}`,
    seen: at ? `2025-05-0${at}` : null,
  }));
  return server({
    state: { bug, moths, next: 5 },
    tools: [
      tool('list_tables', { run: () => json([{ name: 'moths' }]) }),
      tool('query', {
        description: 'Runs a read-only SQL query.',
        inputSchema: object({ sql: string() }, ['sql']),
        run: ({ sql }, { bug, moths }) => {
          const [first, second] = sql.split('; ');
          const statement = bug === 'writes' && first === 'COMMIT' ? second : first;
          if (second && bug !== 'second-dropped' && statement === first)
            return refuse('Invalid input: send one statement.');
          if (statement.includes('no_such')) return refuse('no such table');
          if (statement !== first) return json([]);
          if (!statement.startsWith('SELECT')) return refuse('Invalid input: only SELECT is allowed.');
          const [, a, b] = /(\d+) \+ (\d+)/.exec(statement) ?? [];
          return json(a ? [{ a: Number(a) + Number(b) }] : moths);
        },
      }),
      tool('read_rows', {
        inputSchema: object({ table, conditions: free }, ['table']),
        run: ({ table, conditions }, { bug, moths }) => {
          const meets = (row) =>
            Object.entries(conditions ?? {}).every(
              ([name, value]) => row[name] === value && !(bug === 'null' && value === null),
            );
          return table === 'moths' ? json(moths.filter(meets)) : refuse('no such table');
        },
      }),
      writer('create_row', 'Inserts a row.', object({ table, data: free }, ['table', 'data']), {
        run: ({ table, data }, state) =>
          table === 'moths'
            ? state.moths.push({ id: state.next++, seen: null, ...data }) && text('Inserted.')
            : refuse('no such table'),
      }),
      writer(
        'update_rows',
        'Changes rows.',
        object({ table, data: free, conditions: free }, ['table', 'data', 'conditions']),
        {
          run: ({ table, data, conditions }, { moths }) => {
            const hit = moths.filter((row) => Object.entries(conditions).every(([name, value]) => row[name] === value));
            return table === 'moths'
              ? json({ changed: hit.map((row) => Object.assign(row, data)).length })
              : refuse('no such table');
          },
        },
      ),
      writer('delete_rows', 'Deletes rows.', object({ table, conditions: free }, ['table', 'conditions']), {
        run: ({ table, conditions }, state) => {
          const { length } = state.moths;
          if (table !== 'moths') return refuse('no such table');
          state.moths = state.moths.filter(
            (row) => !Object.entries(conditions).every(([name, value]) => row[name] === value),
          );
          return json({ deleted: length - state.moths.length });
        },
      }),
    ],
  });
}
