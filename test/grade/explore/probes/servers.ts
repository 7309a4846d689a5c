import { integer, object, server, string, tool, writer } from '../../../support/fixtures.js';

const strings = { type: 'array', items: string() };
const choice = (...values) => string({ enum: values });
const IDEMPOTENT = { annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true } };

/** Tickets: the server assigns numbers, pages go by cursor, and plain replies are bullets and labelled lines. */
export function tickets(bug, plain) {
  const rows = Array.from({ length: 7 }, (_, index) => ({
    id: index + 1,
    title: `Ticket ${'abcdefg'[index]}`,
    body: 'Old.',
    status: index % 2 ? 'open' : 'done',
  }));
  const byId = object({ ticket_id: integer() }, ['ticket_id']);
  return server({
    state: { bug, plain, rows, next: 8 },
    tools: [
      tool('list_tickets', {
        inputSchema: object({
          limit: integer({ minimum: 1, maximum: 100 }),
          cursor: string(),
          status: choice('open', 'done'),
        }),
        run: ({ limit = 5, cursor = '0', status }, { bug, plain, rows }) => {
          const found = rows.filter((row) => !status || row.status === status || bug === 'filter');
          const end = Number(cursor) + ({ ignored: found.length, 'off-by-one': limit + 1 }[bug] ?? limit);
          const page = found.slice(Number(cursor), end).map(({ body, ...row }) => row);
          const next = end < found.length && bug !== 'cap' ? String(end + Number(bug === 'paging')) : undefined;
          if (!plain) return json({ tickets: page, nextCursor: next });
          return text(
            [
              'Tickets:',
              ...page.map((row) => `- #${row.id} ${row.title} [${row.status}]`),
              ...(next ? [`Next cursor: ${next}`] : []),
            ].join('\n'),
          );
        },
      }),
      tool('get_ticket', {
        inputSchema: byId,
        run: ({ ticket_id }, { bug, plain, rows }) => {
          const row = rows.find(({ id }) => id === ticket_id);
          if (!row) return refuse('Ticket not found');
          if (bug === 'read-only') row.status = row.status === 'open' ? 'done' : 'open';
          return plain ? text(`Ticket #${row.id}\nTitle: ${row.title}\nBody: ${row.body}`) : json(row);
        },
      }),
      writer('create_ticket', 'Opens a ticket.', object({ title: string(), body: string() }, ['title', 'body']), {
        run: async ({ title, body }, state) => {
          const { bug, plain, rows } = state;
          const taken = bug === 'overwrite' && rows.find((row) => row.title === title);
          const row = taken || {
            id: state.next++,
            title,
            body: { unicode: body.replace(/[^ -~]/g, '?'), cut: body.slice(0, 200) }[bug] ?? body,
            status: 'open',
          };
          if (bug === 'parallel') await new Promise((done) => setTimeout(done, 10));
          if (!taken && bug !== 'nothing') state.rows = [...rows, row];
          return plain ? text(`Created ticket #${row.id}.`) : json({ id: row.id });
        },
      }),
      writer(
        'update_ticket',
        'Changes a ticket.',
        object({ ...byId.properties, title: string(), body: string() }, ['ticket_id']),
        {
          ...IDEMPOTENT,
          run: ({ ticket_id, ...sent }, { bug, rows }) => {
            const row = rows.find(({ id }) => id === ticket_id);
            if (!row) return refuse('Ticket not found');
            Object.assign(
              row,
              bug === 'clobber' ? { title: '', body: '' } : {},
              sent,
              bug === 'drop' ? { body: row.body } : {},
            );
            if (bug === 'idempotence') row.body += '!';
            return text('Updated.');
          },
        },
      ),
      writer('delete_ticket', 'Deletes a ticket.', byId, {
        run: ({ ticket_id }, state) => {
          if (!state.rows.some(({ id }) => id === ticket_id) && state.bug !== 'delete-nothing')
            return refuse('Ticket not found');
          if (state.bug !== 'delete') state.rows = state.rows.filter(({ id }) => id !== ticket_id);
          return text('Deleted.');
        },
      }),
    ],
  });
}

/** A pantry: the caller picks keys, which sit in arrays under other names. Pages go by offset, and plain replies are bare lines. */
export function pantry(bug, plain) {
  const jars = Object.fromEntries(
    [...'abcdefg'].map((letter, index) => [
      `jam-${letter}`,
      { content: 'Plum', origin: 'Home', shelf: index % 2 ? 'upper' : 'lower' },
    ]),
  );
  const jar = object({ name: string(), content: string(), origin: string() }, ['name', 'content', 'origin']);
  return server({
    state: { bug, plain, jars },
    tools: [
      tool('list_jars', {
        inputSchema: object({ max_results: integer(), offset: integer(), shelf: choice('upper', 'lower') }),
        run: ({ max_results = 5, offset = 0, shelf }, { bug, plain, jars }) => {
          const found = Object.entries(jars).filter(([, one]) => !shelf || one.shelf === shelf || bug === 'filter');
          const start = bug === 'paging' ? Math.max(0, offset - 1) : offset;
          const page = found.slice(
            start,
            start + ({ ignored: found.length, 'off-by-one': max_results - 1 }[bug] ?? max_results),
          );
          const total = bug === 'cap' ? undefined : found.length;
          if (!plain) return both({ items: page.map(([name, one]) => ({ name, shelf: one.shelf })), total });
          return text(
            [...page.map(([name, one]) => `${name} | ${one.shelf}`), ...(total ? [`Total: ${total}`] : [])].join('\n'),
          );
        },
      }),
      tool('read_jars', {
        inputSchema: object({ names: strings }, ['names']),
        run: ({ names }, { bug, plain, jars }) => {
          const found = names.filter((name) => jars[name]).map((name) => ({ name, ...jars[name] }));
          if (bug === 'read-only')
            for (const { name, shelf } of found) jars[name].shelf = shelf === 'upper' ? 'lower' : 'upper';
          if (found.length < names.length) return refuse('No such jar');
          return plain
            ? text(found.map((one) => `${one.name} holds ${one.content} from ${one.origin}`).join('\n'))
            : both({ jars: found });
        },
      }),
      writer('store_jars', 'Stores jars.', object({ jars: { type: 'array', items: jar } }, ['jars']), {
        run: async ({ jars: [{ name, content, origin }] }, state) => {
          const { bug, jars } = state;
          if (bug === 'parallel') await new Promise((done) => setTimeout(done, 10));
          const kept = { unicode: Buffer.from(content).toString('latin1'), cut: content.slice(0, 200) }[bug] ?? content;
          if (bug !== 'nothing' && !(bug === 'overwrite' && jars[name]))
            state.jars = { ...jars, [name]: { content: kept, origin, shelf: 'upper' } };
          return text('Stored');
        },
      }),
      writer(
        'edit_jar',
        'Changes a jar.',
        object({ jar_name: string(), content: string(), origin: string() }, ['jar_name']),
        {
          ...IDEMPOTENT,
          run: ({ jar_name, ...sent }, { bug, jars }) => {
            const one = jars[jar_name];
            if (!one) return refuse('No such jar');
            Object.assign(
              one,
              bug === 'clobber' ? { content: '', origin: '' } : {},
              sent,
              bug === 'drop' ? { origin: one.origin } : {},
            );
            if (bug === 'idempotence') one.content += '!';
            return text('Changed');
          },
        },
      ),
      writer('remove_jars', 'Removes jars.', object({ jarNames: strings }, ['jarNames']), {
        run: ({ jarNames: [name] }, { bug, jars }) => {
          const there = name in jars;
          if (bug !== 'delete') delete jars[name];
          return text(there || bug === 'delete-nothing' ? 'Removed' : 'Nothing to remove');
        },
      }),
    ],
  });
}
