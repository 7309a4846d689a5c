import { extname, relative } from 'node:path';
import { accepts } from '../../../../base/schema/sample.js';
import { stemsOf } from '../../../../base/words.js';
import { FILE_TYPES, PLAIN_TYPES, SAYS_RELATIVE } from '../../../../lexicon/files.js';
import { wantsFolder } from '../../../infer/model/inputs.js';
import type { WorkingFolder } from '../working-folder.js';
import { isComposite, type Need, type ValueSource } from './source.js';

const MAX_FILES = 2;

/** The files of the type that the input asks for, or else its tool. */
function filesFor({ tool, input, description }: Need, { named, files }: WorkingFolder): string[] {
  const texts = [
    `${stemsOf(input.slot.name).join(' ')} ${description}`,
    stemsOf(tool.name).join(' '),
    tool.description,
  ];
  const typesIn = (text: string): string[] =>
    FILE_TYPES.flatMap(([words, types]) => (words.test(text.slice(0, 300)) ? types.split(' ') : []));
  const types = [...(texts.map(typesIn).find((found) => found.length > 0) ?? []), ...PLAIN_TYPES.split(' ')];
  const all = [...named, ...files];
  return types.flatMap((type) => all.filter((path) => extname(path).toLowerCase() === `.${type}`)).slice(0, MAX_FILES);
}

/** The working folder of a local server, its files, and the paths on its command line. */
export const fromFolder: ValueSource = (need) => {
  const { tool, input, description, knowledge } = need;
  const { folder } = knowledge;
  if (!folder || input.role !== 'path' || input.use === 'output' || isComposite(input)) return [];
  const paths = wantsFolder(input.slot, tool) ? folder.roots : filesFor(need, folder);
  const near = paths.map((path) => relative(folder.path, path) || '.').filter((path) => !path.startsWith('..'));
  const spellings = SAYS_RELATIVE.test(description) ? [...near, ...paths] : [...paths, ...near.slice(0, 1)];
  return spellings.filter((path) => accepts(input.slot, path)).map((value) => ({ value, origin: 'local' }));
};
