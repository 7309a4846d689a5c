import { readFileSync } from 'node:fs';
import { Document, parse, visit } from 'yaml';
import type { Json } from '../../src/base/json.js';

type Pairs<T> = Record<string, [bad: T, good: T]>;

export const EXAMPLES: { definitions: Pairs<Json>; results: Pairs<Json>; described: Pairs<string> } = parse(
  readFileSync(new URL('../../test/grade/rules/examples.yaml', import.meta.url), 'utf8'),
);

const LONGEST_INLINE = 90;

function yamlOf(value: Json): string {
  const document = new Document(value);
  visit(document, {
    Collection(_, node) {
      node.flow = node !== document.contents && JSON.stringify(node).length <= LONGEST_INLINE;
    },
  });
  return document.toString({ lineWidth: 0 }).trim();
}

/** The studio reads this form back for a rule's page. */
export function examplesOf(id: string): string {
  const data = EXAMPLES.definitions[id] ?? EXAMPLES.results[id];
  const [bad, good] = data?.map((value) => `\n\n\`\`\`yaml\n${yamlOf(value)}\n\`\`\``) ??
    EXAMPLES.described[id]?.map((words) => ` ${words}`) ?? ['', ''];
  return `Bad:${bad}\n\nGood:${good}`;
}
