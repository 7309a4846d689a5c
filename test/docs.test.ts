import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { expect, it } from 'vitest';
import { cli, ROOT } from './support/cli.js';
import { folder } from './support/fixtures.js';

const PAGES = ['README.md', 'CONTRIBUTING.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];

function tokensOf(path, type) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(path, 'utf8')), (token) => token.type === type && found.push(token));
  return found;
}

const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

it('shows in the README what the first run prints', async () => {
  const shown = tokensOf(join(ROOT, 'README.md'), 'code').find(({ lang }) => lang === 'text');
  expect((await cli(['test', '--sample'], { cwd: folder() })).stdout).toContain(shown.text);
});

it.each(PAGES.filter((name) => name.endsWith('.md')))('has no broken link in %s', (name) => {
  const page = join(ROOT, name);
  const broken = tokensOf(page, 'link')
    .map(({ href }) => href)
    .filter((href) => {
      if (URL.canParse(href)) return false;
      const [file, anchor] = href.split('#');
      const path = file ? join(dirname(page), file) : page;
      return !existsSync(path) || (anchor && !tokensOf(path, 'heading').map(anchorOf).includes(anchor));
    });
  expect(broken).toEqual([]);
});
