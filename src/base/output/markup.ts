import { visible } from '../text.js';

/** Foreign text as Markdown that renders as itself: no emphasis, link, image, HTML, mention or table break. */
export function markdownText(text: string): string {
  return visible(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\`*[\]<>|~&#$!]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replaceAll('@', '@<!-- -->');
}

/** No block at all for no rows. */
export function markdownTable(titles: string[], rows: string[][]): string[] {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return rows.length === 0
    ? []
    : [[line(titles), line(titles.map(() => '---')), ...rows.map((row) => line(row.map(markdownText)))].join('\n')];
}

/** Foreign text for an XML attribute or element. XML cannot hold most control characters even when escaped. */
export function xmlText(text: string): string {
  return visible(text)
    .replace(/[\ufffe\uffff]/g, '?')
    .replace(/[<>&"'\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}
