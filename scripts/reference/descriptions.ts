import { readFileSync } from 'node:fs';
import type { Checker, Type } from 'typescript/sync';
import { arrayOr, isObject, type Json, objectOr } from '../../src/base/json.js';
import { createProgram } from '../../src/cli/program.js';

/** By key, what the tables of a page say of it. Where they point to a flag, its help. */
export function descriptionsIn(page: string): Map<string, string> {
  const flags = createProgram()
    .commands.filter((command) => /^(test|eval)$/.test(command.name()))
    .flatMap(({ options }) => options);
  const rows = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8').matchAll(
    /^\| (`[^|]+`) \|(.+)\|$/gm,
  );
  return new Map(
    [...rows].flatMap(([, keys = '', cells = '']) => {
      const said =
        cells
          .split(' | ')
          .at(-1)
          ?.trim()
          .replace(/\[(.+?)\]\(.+?\)/g, '$1') ?? '';
      return [...keys.matchAll(/`(.+?)`/g)].flatMap(([, key = '']): [string, string][] => {
        const help = flags.find((flag) => flag.attributeName() === key)?.description.replace(' (repeatable)', '');
        const text = /^(As the flags|See )/.test(said) ? help : said.startsWith('As in') ? (help ?? said) : said;
        return text ? [[key, text]] : [];
      });
    }),
  );
}

/** Gives an editor something to show for each key, also in a list, as `jobs[].first` is, and in `budgets`. */
export function describeKeys(schema: Json | undefined, descriptions: Map<string, string>, prefix = ''): void {
  for (const [key, node] of Object.entries(objectOr(objectOr(schema).properties))) {
    if (!isObject(node)) continue;
    node.description ??= descriptions.get(prefix + key);
    describeKeys(node.items, descriptions, `${key}[].`);
    if (key === 'budgets') describeKeys(node, descriptions);
  }
}

/** Gives each key of a JSON Schema the doc comment of the same key in the type that was inferred with it. */
export function describeFromType(schema: Json | undefined, given: Type | undefined, checker: Checker): void {
  if (!isObject(schema) || !given) return;
  const type = given.getNonNullableType();
  for (const form of arrayOr(schema.anyOf)) describeFromType(form, type, checker);
  describeFromType(schema.items, type.getNumberIndexType(), checker);
  for (const [key, node] of Object.entries(objectOr(schema.properties))) {
    const property = type.getProperty(key);
    if (!property || !isObject(node)) continue;
    node.description ??= checker.getDocumentationCommentOfSymbol(property) || undefined;
    describeFromType(node, checker.getTypeOfSymbol(property), checker);
  }
}
