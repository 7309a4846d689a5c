import { expect, it } from 'vitest';
import { formatReport, test } from '../../../../src/index.js';
import { integer, object, rulesOf, server, string, tool, writer } from '../../../support/fixtures.js';

const verdictOf = ({ probes }, name) => probes.find(({ probe }) => probe === name).verdict;
const weather = tool('get_weather', {
  run: () => new Promise((done) => setTimeout(done, 1100, json({ sky: 'clear' }))),
});

it.each([
  ['an age', () => text(`NAME   AGE\nfern   4m${Math.floor(process.uptime())}s\nholly  2d3h`)],
  [
    'a clock in words that we cannot read',
    () => text(`- fern, ${Math.floor(process.uptime())} sekuntia sitten\n- holly`),
  ],
])('does not blame a read for %s that ticks meanwhile', async (_, run) => {
  const report = await test(server([tool('list_plants', { run }), weather]), { probes: true });
  expect(report.probes.filter(({ probe, tool }) => probe === 'read-only' && tool === 'get_weather')).toHaveLength(1);
  expect(rulesOf(report)).toEqual([]);
});

it('does not take the whole structured half for a page that repeats', async () => {
  const run = ({ pageToken }) => {
    const data = { rooms: ['hall', 'study', 'attic'].map((name) => ({ name, floor: 'ground floor east wing' })) };
    return { ...text(pageToken ? 'no more' : JSON.stringify(data)), structuredContent: data };
  };
  const report = await test(server([tool('list_rooms', { inputSchema: object({ pageToken: integer() }), run })]), {
    probes: true,
  });
  expect([rulesOf(report), verdictOf(report, 'paging')]).toEqual([[], 'unknown']);
});

it('counts the records of JSON after a heading, and reads the total in that heading', async () => {
  const run = ({ maxResults = 5 }) => {
    const bells = Array.from({ length: 30 }, (_, at) => ({ bell: `bell ${at}`, tags: ['brass'] })).slice(0, maxResults);
    return text(`Bells (${bells.length} results, 30 total)\n\n${JSON.stringify(bells, null, 2)}`);
  };
  const report = await test(server([tool('list_bells', { inputSchema: object({ maxResults: integer() }), run })]), {
    probes: true,
  });
  expect([rulesOf(report), verdictOf(report, 'bound')]).toEqual([[], 'pass']);
});

it.each(['nextCursor: ', '- next cursor: ', 'Weiter mit cursor='])(
  'does not count a last line "%s…" as a record',
  async (label) => {
    const run = ({ limit = 50, cursor = '0' }, { label }) => {
      const [start, bullet] = [Number(cursor) || 0, label.startsWith('-') ? '- ' : ''];
      const page = Array.from({ length: 9 }, (_, at) => `${bullet}b${at}: bell`).slice(start, start + limit);
      return text([...page, ...(start + limit < 9 ? [`${label}${start + limit}`] : [])].join('\n'));
    };
    const tools = [tool('list_bells', { inputSchema: object({ limit: integer(), cursor: string() }), run })];
    const report = await test(server({ state: { label }, tools }), { probes: true });
    expect([rulesOf(report), verdictOf(report, 'bound'), verdictOf(report, 'paging')]).toEqual([[], 'pass', 'pass']);
  },
);

it.each(['A hint for how much to scan.', 'Most lines per file.'])(
  'does not hold a reply to a count that is described as "%s"',
  async (description) => {
    const run = () => json([1, 2, 3, 4].map((id) => ({ id })));
    const report = await test(
      server([tool('list_bells', { inputSchema: object({ count: integer({ description }) }), run })]),
      { probes: true },
    );
    expect([rulesOf(report), report.coverage.proved]).toEqual([[], 1]);
  },
);

it('does not say that a write reports success when its reply says otherwise', async () => {
  const create = writer('create_bell', 'Creates a bell.', object({ name: string() }, ['name']), {
    run: () => text('Die Glocke wurde nicht gespeichert.'),
  });
  const report = await test(server([tool('list_bells', { run: () => json([]) }), create]), {
    probes: true,
    allowWrites: true,
  });
  expect([rulesOf(report), verdictOf(report, 'round-trip'), report.leftBehind, report.tools[1].state]).toEqual([
    [],
    'unknown',
    [],
    'unproved',
  ]);
});

it('knows a record of its own by an ID in any form, and a soft delete by any mark', async () => {
  const byId = object({ id: string() }, ['id']);
  const target = server({
    state: { notes: {} },
    tools: [
      tool('get_note', {
        inputSchema: byId,
        run: ({ id }, { notes }) => (notes[id] ? text(notes[id]) : refuse('Not found')),
      }),
      writer('create_note', 'Saves a note.', object({ title: string(), why: string() }, ['title', 'why']), {
        run: ({ title, why }, { notes }) => {
          const id = `d${Object.keys(notes).length + 1}`;
          return Object.assign(notes, { [id]: `[ ] ${title} ${why}` }) && text(id);
        },
      }),
      writer('delete_note', 'Deletes a note.', byId, {
        run: ({ id }, { notes }) =>
          notes[id]
            ? Object.assign(notes, { [id]: notes[id].replace('[ ]', '[D]') }) && text('Done.')
            : refuse('Not found'),
      }),
    ],
  });
  const report = await test(target, { probes: true, allowWrites: true });
  expect([rulesOf(report), verdictOf(report, 'round-trip'), verdictOf(report, 'delete')]).toEqual([[], 'pass', 'pass']);
  expect(formatReport(report)).toContain('by create_note, deleted but still shown');
});

it('hangs a subtask on a task of its own, clears up a long record, and says which change was refused', async () => {
  const byId = object({ task_id: integer() }, ['task_id']);
  const add = ({ title, parent_id }, state) => {
    if (parent_id !== undefined && !state.tasks[parent_id]) return refuse('Task not found');
    state.tasks[++state.last] = title;
    return text('Added.');
  };
  const target = server({
    state: { tasks: { 1: 'Sweep' }, last: 1 },
    tools: [
      tool('list_tasks', {
        run: (_, { tasks }) =>
          text(
            Object.entries(tasks)
              .map(([id, title]) => `- #${id} ${title}`)
              .join('\n'),
          ),
      }),
      writer('add_task', 'Adds a task.', object({ title: string() }, ['title']), { run: add }),
      writer(
        'add_subtask',
        'Adds a subtask.',
        object({ parent_id: integer(), title: string() }, ['parent_id', 'title']),
        { run: add },
      ),
      writer('archive_task', 'Archives a task.', byId, { run: () => refuse('The task is not finished.') }),
      writer('delete_task', 'Deletes a task.', byId, {
        run: ({ task_id }, { tasks }) =>
          tasks[task_id] && delete tasks[task_id] ? text('Deleted.') : refuse('Not found'),
      }),
    ],
  });
  const report = await test(target, { probes: true, allowWrites: true });
  const parents = target.calls('add_subtask').map((call) => call.arguments.parent_id);
  expect([parents.includes(1), report.tools[2].state]).toEqual([false, 'proved']);
  expect(report.leftBehind.filter(({ tool }) => tool === 'add_task')).toEqual([]);
  expect(report.probes.find(({ probe }) => probe === 'change').message).toContain('refused to change');
});

it('does not call a crash of a tool that changes a record a refusal', async () => {
  const target = server({
    state: { tasks: [] },
    tools: [
      tool('list_tasks', { run: (_, { tasks }) => json(tasks) }),
      writer('add_task', 'Adds a task.', object({ title: string() }, ['title']), {
        run: ({ title }, { tasks }) => tasks.push({ id: tasks.length + 1, title }) && json(tasks.at(-1)),
      }),
      writer('archive_task', 'Archives a task.', object({ id: integer() }, ['id']), {
        run: () => refuse("TypeError: Cannot read properties of undefined (reading 'state')"),
      }),
    ],
  });
  const { probes } = await test(target, { probes: true, allowWrites: true });
  expect(probes.find(({ probe }) => probe === 'change').message).toContain('failed on a new record');
});

it('does not take the columns of an empty table for rows past the limit', async () => {
  const run = () => json({ columns: ['id', 'name', 'weight', 'note'], values: [] });
  const report = await test(server([tool('get_bells', { inputSchema: object({ limit: integer() }), run })]), {
    probes: true,
  });
  expect([rulesOf(report), verdictOf(report, 'bound')]).toEqual([[], 'unknown']);
});

it('does not take the reader of one kind of record for that of another, or wrapped text for changed text', async () => {
  const [byName, withText] = [
    object({ name: string() }, ['name']),
    object({ name: string(), text: string() }, ['name', 'text']),
  ];
  const target = server({
    state: { pages: {} },
    tools: [
      tool('get_page', {
        inputSchema: byName,
        run: ({ name }, { pages }) => (pages[name] ? text(pages[name].replaceAll(' ', '\n')) : refuse('Not found')),
      }),
      writer('create_page', 'Saves a page.', withText, {
        run: (args, { pages }) => Object.assign(pages, { [args.name]: args.text }) && text('Saved.'),
      }),
      writer('create_label', 'Saves a label.', byName, { run: () => text('Saved.') }),
    ],
  });
  const report = await test(target, { probes: true, allowWrites: true });
  expect(rulesOf(report)).toEqual([]);
  expect(
    report.probes.filter(({ probe, aspect }) => probe === 'round-trip' && !aspect).map(({ verdict }) => verdict),
  ).toEqual(['pass', 'unknown']);
});

it('does not take bullets that stand on every page of a text for records that repeat, nor miss its last line', async () => {
  const run = ({ page = 1, page_size = 4 }) => {
    const notes = 'abcdefghi'.split('').slice((page - 1) * page_size, page * page_size);
    return text(
      [
        '- Recent notes',
        ...notes.map((one) => `- note ${one}`),
        '- Summary',
        `- Use page=${page + 1} to see more`,
      ].join('\n'),
    );
  };
  const inputSchema = object({ page: integer(), page_size: integer() });
  const report = await test(server([tool('list_notes', { inputSchema, run })]), { probes: true });
  expect(rulesOf(report).filter((rule) => /paging|silent-cap/.test(rule))).toEqual([]);
});

it('sees that a call which makes two records keeps one pair, and lists the half that was not deleted', async () => {
  const byId = object({ card_id: integer() }, ['card_id']);
  const target = server({
    state: { cards: { 1: 'Apple' }, last: 1 },
    tools: [
      tool('list_cards', {
        run: (_, { cards }) => json(Object.entries(cards).map(([id, front]) => ({ card_id: Number(id), front }))),
      }),
      tool('get_card', {
        inputSchema: byId,
        run: ({ card_id }, { cards }) =>
          cards[card_id] ? json({ card_id, front: cards[card_id] }) : refuse('Not found'),
      }),
      writer('add_card', 'Adds a card and its reverse.', object({ front: string() }, ['front']), {
        run: ({ front }, state) => {
          const idsOf = () => Object.keys(state.cards).filter((id) => state.cards[id] === front);
          if (idsOf().length === 0) Object.assign(state.cards, { [++state.last]: front, [++state.last]: front });
          return json({ card_ids: idsOf().map(Number) });
        },
      }),
      writer('delete_card', 'Deletes a card.', byId, {
        run: ({ card_id }, { cards }) =>
          cards[card_id] && delete cards[card_id] ? text('Deleted.') : refuse('Not found'),
      }),
    ],
  });
  const { probes, leftBehind } = await test(target, { probes: true, allowWrites: true });
  expect(probes.find(({ probe }) => probe === 'duplicate').message).toContain('keeps one');
  const fronts = target.calls('add_card').flatMap((call) => call.arguments.front ?? []);
  expect(leftBehind.map(({ key }) => key)).toContain(fronts.findLast((front) => typeof front === 'string'));
  expect(target.calls('delete_card').map((call) => call.arguments.card_id)).not.toContain(1);
});

it('tries the filters of a tool that gives one record without a search for made-up words', async () => {
  const run = ({ search = '' }) =>
    json(
      'Apple'.includes(search)
        ? { id: 1, front: 'Apple', deck: 'Fruit', reviews: [] }
        : { id: null, message: 'No cards due', next: 'soon' },
    );
  const target = server([tool('get_next_card', { inputSchema: object({ deck: string(), search: string() }), run })]);
  await test(target, { probes: true });
  const filtered = target.calls('get_next_card').filter((call) => typeof call.arguments.deck === 'string');
  expect(filtered).not.toEqual([]);
  expect(filtered.filter((call) => call.arguments.search)).toEqual([]);
});

it('says so when a bound that no record is within keeps some, and does not blame the data', async () => {
  const run = ({ due_after = '' }) =>
    json(
      ['1970-01-01', '1970-01-01', '2026-03-01', '2026-06-01']
        .map((due, at) => ({ id: at + 1, due }))
        .filter(({ due }) => due < '1971' || due >= due_after),
    );
  const inputSchema = object({ due_after: { type: 'string', format: 'date' } });
  const { probes } = await test(server([tool('list_cards', { inputSchema, run })]), { probes: true });
  expect(probes.find(({ probe }) => probe === 'range')).toMatchObject({
    verdict: 'unknown',
    message: expect.stringContaining('keeps some records'),
  });
});

it('takes no write for lost because a checksum in its reply looked like an ID', async () => {
  const target = server({
    state: { notes: {}, count: 0 },
    tools: [
      writer('write_note', 'Writes a note.', object({ title: string(), content: string() }, ['title', 'content']), {
        run: ({ title, content }, state) => {
          state.notes[title] = content;
          return text(`# Created note\nchecksum: ${++state.count % 4 ? 'ebaeb59f' : `e746379${state.count % 10}`}`);
        },
      }),
      tool('read_note', {
        inputSchema: object({ identifier: string() }, ['identifier']),
        run: ({ identifier }, { notes }) => (notes[identifier] ? text(notes[identifier]) : refuse('Note not found')),
      }),
    ],
  });
  const report = await test(target, { probes: true, allowWrites: true });
  expect(verdictOf(report, 'parallel-writes')).toBe('pass');
  expect(rulesOf(report, ['error'])).toEqual([]);
});
