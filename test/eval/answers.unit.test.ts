import { expect, it } from 'vitest';
import { isExactly } from '../../src/eval/authoring/answers.js';

it.each([
  ['3', ['3'], true],
  ['**3**.', ['3'], true],
  ['Three', ['3'], true],
  ['I counted them.\n\nAnswer: 3.0', ['3'], true],
  ['The answer is 1,200.', ['1200'], true],
  ['week 3', ['3'], false],
  ['3\nOr perhaps 4.', ['3'], false],
  ['-3', ['3'], false],
  ['13', ['3'], false],
  ['', ['0'], false],
  ['"Salt and Pepper"', ['salt and pepper'], true],
  ['Oslo, Bern and Rome', ['Rome', 'Oslo', 'Bern'], true],
  ['- Oslo\n- Rome\n', ['Rome', 'Oslo'], true],
  ['Oslo, Bern and Rome', ['Rome', 'Oslo'], false],
  ['Overdue:\n- Dune\n- Emma', ['Emma'], false],
  ['Overdue:\n- Dune\n- Emma', ['Emma', 'Dune'], true],
  ['Pride and Prejudice\nEmma', ['Emma', 'Pride and Prejudice'], true],
  ['Pride and Prejudice, Emma', ['Emma', 'Pride and Prejudice'], true],
  ['Oslo, Oslo', ['Rome', 'Oslo'], false],
])('%j is exactly %j: %s', (reply, values, expected) => {
  expect(isExactly(reply, values)).toBe(expected);
});
