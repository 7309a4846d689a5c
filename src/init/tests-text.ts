import { Document, isCollection, visit } from 'yaml';
import { visible } from '../base/text.js';
import type { TestsFile } from '../grade/suite/schema.js';

const SHORT_VALUE = 70;

/** A tests file as a person would lay it out, with short values on one line. `notes` follow as comments. */
export function testsText(file: TestsFile, heading: string, notes: string[] = []): string {
  const document = new Document(file, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { value }, path) {
      if (isCollection(value) && path.length > 6 && JSON.stringify(value).length <= SHORT_VALUE) value.flow = true;
    },
  });
  const comments = (lines: string[]): string =>
    lines.map((line) => `# ${visible(line).replaceAll('\n', ' ')}`.trimEnd()).join('\n');
  return `${[comments([heading]), document.toString({ lineWidth: 0 }).trimEnd(), comments(notes)].filter(Boolean).join('\n')}\n`;
}
