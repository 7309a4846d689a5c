import { describe, expect, it } from 'vitest';
import { baselineFailure, withBaseline } from '../../../../src/grade/score/baseline.js';
import { test } from '../../../../src/index.js';
import { object, rulesOf, server, tool, writer } from '../../../support/fixtures.js';

const ALL = { probes: true, allowWrites: true };
const plain = { type: 'string' };
const byId = object({ id: { type: 'integer' } }, ['id']);
const SEEDS = ['Sweep', 'Dust', 'Polish', 'Scrub'].map((text, at) => ({
  id: at + 1,
  text,
  room: 'hall',
  prio: at % 2 ? 'high' : 'low',
  due: `2025-0${at + 1}-10`,
  done: false,
  labels: [],
}));

/** As Python's frameworks list them, its inputs are described only in docstrings. */
function chores(bug) {
  const label = (name) => object({ chore_id: { type: 'integer' }, [name]: plain }, ['chore_id', name]);
  return server({
    state: { bug, chores: SEEDS, next: 5 },
    tools: [
      tool('list_chores', {
        description: 'Lists chores.\n\nArgs:\n    due_before: Only those due before this\n        YYYY-MM-DD.',
        inputSchema: object({ due_before: plain }),
        run: ({ due_before = '9' }, { bug, chores }) =>
          json(
            chores
              .filter(({ due }) => (bug === 'inclusive' ? due <= due_before : due < due_before))
              .map((chore) => (bug === 'field-lost' ? { ...chore, room: undefined } : chore)),
          ),
      }),
      writer(
        'add_chore',
        'Adds a chore.\n\nArgs:\n    priority: One of "high", "med", "low".',
        object({ text: plain, room: plain, priority: plain }, ['text']),
        {
          run: ({ text, room = 'hall', priority }, state) => {
            const prio = priority ?? (state.bug === 'default' ? 'low' : 'med');
            if (!['high', 'med', 'low'].includes(prio)) return refuse('Invalid priority.');
            state.chores.push({ id: state.next++, text, room, prio, due: '2025-09-10', done: false, labels: [] });
            return json(state.chores.at(-1));
          },
        },
      ),
      writer(
        'edit_chore',
        'Changes a chore.\n\nArgs:\n    priority: New priority (high/med/low).',
        object({ ...byId.properties, text: plain, room: plain, priority: plain }, ['id']),
        {
          run: ({ id, priority, ...sent }, { bug, chores }) => {
            const chore = chores.find((one) => one.id === id);
            if (!chore) return refuse('Chore not found');
            if (bug === 'one-at-a-time' && sent.text) delete sent.room;
            return json(Object.assign(chore, sent, priority && bug !== 'priority' && { prio: priority }));
          },
        },
      ),
      writer('mark_done', 'Mark the chore with the given id as done.', byId, {
        run: ({ id }, { bug, chores }) => {
          const chore = chores.find((one) => one.id === id);
          return chore ? json(Object.assign(chore, { done: bug !== 'mark' })) : refuse('Chore not found');
        },
      }),
      writer('add_label', 'Adds a label to a chore.', label('content'), {
        run: ({ chore_id, content }, { bug, chores }) => {
          const { labels } = chores.find(({ id }) => id === chore_id) ?? {};
          if (labels && (bug === 'twice' || !labels.includes(content))) labels.push(content);
          return labels ? text('Added.') : refuse('Chore not found');
        },
      }),
      writer('delete_label', 'Deletes a label of a chore.', label('label'), {
        run: ({ chore_id, label }, { bug, chores }) => {
          const chore = chores.find(({ id }) => id === chore_id);
          if (!chore?.labels.includes(label)) return refuse('Label not found');
          if (bug !== 'label-stays') chore.labels = chore.labels.filter((one) => one !== label);
          return text('Deleted.');
        },
      }),
    ],
  });
}

describe('against the baseline of a correct server', () => {
  let before;
  it('the same server loses nothing', async () => {
    before = await test(chores(null), ALL);
    expect(rulesOf(before).filter((rule) => rule.startsWith('probe'))).toEqual([]);
    expect(baselineFailure(withBaseline(await test(chores(null), ALL), before))).toBeNull();
  });

  it.each([
    ['inclusive', /range probe on list_chores\.due_before/],
    ['field-lost', /shape probe on list_chores/],
    ['default', /fields probe on add_chore\.priority/],
    ['priority', /probe-update:edit_chore/],
    ['one-at-a-time', /probe-update:edit_chore/],
    ['mark', /change probe on mark_done|probe-change:mark_done/],
    ['twice', /duplicate probe on add_label/],
    ['label-stays', /probe-delete:delete_label/],
  ])('the slip %s is caught', async (bug, expected) => {
    before ??= await test(chores(null), ALL);
    expect(baselineFailure(withBaseline(await test(chores(bug), ALL), before))).toMatch(expected);
  });
});

it('marks what is only observed', async () => {
  const report = await test(server([tool('get_kite', { run: () => json({ colour: 'red', span: 2 }) })]), {
    probes: true,
  });
  expect(report.probes.filter(({ observed }) => observed).map(({ message }) => message)).toEqual([
    'get_kite returns the field colour.',
    'get_kite returns the field span.',
  ]);
});
