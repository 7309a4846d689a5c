import { expect, it } from 'vitest';
import { keywordsOf } from '../../src/apps/search.js';

it.each([
  [{ prompt: 'Which of my invoices are overdue?' }, 'invoices overdue'],
  [{ prompt: 'Cancel order {{made.data.id}} of "Ana Lee" from 2026-03-01.' }, 'cancel order'],
  [{ prompt: 'What is the weather in Oslo?', values: ['Oslo'] }, 'weather'],
  [{ prompt: 'How many rows are there? End your reply with the number alone.' }, 'rows'],
  [{ prompt: 'Reply to the ticket.' }, 'reply ticket'],
  [{ prompt: 'Is it late?', keywords: ['parcel status'] }, 'parcel status'],
])('the key words of %j are %s', (job, words) => {
  expect(keywordsOf(job).join(' ')).toBe(words);
});
