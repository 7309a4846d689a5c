import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { countTokens as countByLibrary } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { countTokens } from '../../../src/base/tokens/tokenizer.js';
import { ROOT } from '../../support/cli.js';

const expected = (text) => countByLibrary(text, { disallowedSpecial: new Set() });

it.each(['package-lock.json', 'docs/rules.md', 'src/grade/infer/replies/error-words.ts'])(
  'counts %s as the tokenizer library does',
  (name) => {
    const text = readFileSync(join(ROOT, name), 'utf8');
    expect(countTokens(text)).toBe(expected(text));
  },
);

it('counts any text as the tokenizer library does', () => {
  const run = fc
    .tuple(fc.constantFrom('a', ' ', '-', '日', '🙂', 'ab', '\n', '\ufeff'), fc.nat(300))
    .map(([text, times]) => text.repeat(times));
  const part = fc.oneof(
    fc.string({ unit: 'binary-ascii' }),
    fc.string({ unit: 'grapheme' }),
    fc.base64String(),
    fc.lorem(),
    fc.json(),
    run,
    fc.constantFrom('<|endoftext|>', '\ud800', "it's", ',"', '{"', '—', '’', '→'),
  );
  const property = fc.property(fc.array(part), (parts) => {
    expect(countTokens(parts.join(''))).toBe(expected(parts.join('')));
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

it('copes with one very long word', () => {
  expect(countTokens('a'.repeat(200_000))).toBe(25_000);
});
