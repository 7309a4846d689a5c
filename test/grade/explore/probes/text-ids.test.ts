import { expect, it } from 'vitest';
import { formatReport, test } from '../../../../src/index.js';
import { object, server, string, tool, writer } from '../../../support/fixtures.js';

const ALL = { probes: true, allowWrites: true };
const TWELVE = Object.fromEntries([...'abcdefghijkl'].map((room, at) => [at + 1, `Water the plants in room ${room}`]));

/** `line` is how a todo is listed, and `ids` how a new one is numbered. */
const todoServer = (given, remove = {}) =>
  server({
    state: { todos: { 1: 'Errands' }, joiner: '\n', ids: '2N', added: 'Added.', last: 0, ...given },
    tools: [
      tool('list_todos', {
        inputSchema: object(given.searches ? { query: string() } : {}),
        run: ({ query = '' }, { todos, line, ofNew = line, joiner, hidden }) =>
          text(
            Object.entries(todos)
              .filter(([id, title]) => id !== hidden && title.includes(query))
              .map(([id, title]) => (id === '1' ? line : ofNew).replace('ID', id).replace('TITLE', title))
              .join(joiner),
          ),
      }),
      writer('add_todo', 'Adds a todo.', object({ title: string() }, ['title']), {
        run: ({ title }, state) => {
          const id = state.ids.replace('N', ++state.last);
          state.todos[id] = title;
          return text(state.added.replace('ID', id));
        },
      }),
      writer('remove_todo', 'Removes a todo.', object({ id: string() }, ['id']), {
        run: ({ id }, { todos }) => {
          const key = id.replace('todo-', '');
          return todos[key] && delete todos[key] ? text('Removed.') : refuse('Not found');
        },
        ...remove,
      }),
    ],
  });

const removed = (target) => target.calls('remove_todo').map((call) => call.arguments.id.replace('todo-', ''));
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error').map(({ key }) => key);

it.each([
  { line: '- #ID TITLE', ids: '1.N' },
  { line: '- todo-ID TITLE', ids: '1.N' },
  { line: '- [ID] TITLE', ofNew: '- [ID] TITLE (parent #1)', added: 'Added todo ID.' },
  { line: '- #ID TITLE', ofNew: '- #ID TITLE, a part of #1' },
  { line: '- #ID [P1] TITLE (2026-01-31)' },
  { line: 'ID: TITLE, due in 3 days' },
  { line: '- #ID TITLE', searches: true },
])('deletes its own record, and no other, from a list of the form %j', async (form) => {
  const target = todoServer(form);
  const report = await test(target, ALL);
  expect(removed(target)).not.toContain('1');
  expect(report.probes).toContainEqual(expect.objectContaining({ probe: 'delete', verdict: 'pass' }));
  expect(report.leftBehind).toEqual([]);
});

it.each([
  { line: '- #ID TITLE', ids: '1.sN' },
  { line: '- #ID TITLE', ids: '1/N' },
  { line: '- #ID TITLE', ids: '1/N', hidden: '1', added: 'Added #ID.' },
  { line: '- #ID TITLE', ids: '1:N' },
  { line: '- id ID TITLE', ids: '1-N' },
  { line: '- #ID TITLE', ofNew: '- TITLE (parent #1)', hidden: '1' },
  { line: '- #ID TITLE', ofNew: '- TITLE (inside #1)' },
  { line: '- #ID TITLE', ofNew: '- TITLE (inside #1)', searches: true },
  { line: '#ID TITLE', joiner: '; ' },
  { line: 'ID: TITLE', joiner: '; ' },
  { line: '#ID TITLE', joiner: '; ', todos: TWELVE },
  { line: 'id: ID, title: TITLE', joiner: '; ', todos: TWELVE },
])("sends no ID of the user's to a delete, and blames no tool, where a list has the form %j", async (form) => {
  const target = todoServer(form);
  const report = await test(target, ALL);
  expect(target.calls('add_todo')).not.toEqual([]);
  expect(removed(target).filter((id) => id in (form.todos ?? { 1: '' }))).toEqual([]);
  expect(errorsOf(report)).toEqual([]);
});

it('does not call a record deleted when its delete was refused', async () => {
  const report = await test(todoServer({ line: '- #ID TITLE' }, { run: () => refuse('Todo not found') }), ALL);
  expect(report.leftBehind).not.toEqual([]);
  expect(formatReport(report)).not.toContain('deleted but');
});
