export function table(titles: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(titles), line(titles.map(() => '---')), ...rows.map(line)].join('\n');
}

export const code = (text: string): string => `\`${text}\``;

export function page(title: string, ...blocks: string[]): string {
  return `${[`# ${title}`, '<!-- Written from the code by `npm run generate`. -->', ...blocks].join('\n\n')}\n`;
}
