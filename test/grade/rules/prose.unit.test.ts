import { expect, test } from 'vitest';
import { contentWords } from '../../../src/grade/rules/core/prose.js';

test('"note" counts as a subject, but not as the opening of an aside', () => {
  expect(contentWords('Search notes.')).toEqual(['search', 'note']);
  expect(contentWords('Note: this is important.')).toEqual([]);
  expect(contentWords('Please note that this is useful.')).toEqual([]);
});
