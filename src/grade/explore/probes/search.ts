import { leaves } from '../../../base/json.js';
import { groupBy, uniqueBy } from '../../../base/lists.js';
import { NAME_FIELD } from '../../../lexicon/records.js';
import { isListTool, subjectOf } from '../../../mcp/effects/verbs.js';
import type { Call } from '../../evidence/types.js';
import { type InputModel, inputsFor } from '../../infer/model/inputs.js';
import type { Row } from '../../infer/replies/forms/form.js';
import { listsIn, recordsIn, valuesText } from '../../infer/replies/records.js';
import { NONSENSE, takesPlainText } from '../arguments/variations.js';
import { inputProbe } from './core/define.js';
import { isConditional } from './core/list-inputs.js';
import { fail, MORE_RECORDS, observed, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { type ReadFixture, richestOf, rowsOf, sameRecords } from './core/read-fixture.js';

export const searchProbe = inputProbe({
  name: 'search',
  order: 45,
  inputs: (tool) => inputsFor(tool, 'search').filter(({ slot }) => slot.type === 'string'),
  run: probeSearch,
  rules: [
    {
      id: 'probe-search',
      severity: 'error',
      summary:
        'A search gives the same records for words of different records and for nonsense. Finding nothing for any word of their titles is a warning.',
      fix: 'Apply the text, or take it out of the schema.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-search'>;

const MAX_FIELDS = 4;
const WORD = /(?<![\p{L}\d_-])\p{L}{4,20}(?![\p{L}\d_-])/gu;

interface Word {
  word: string;
  /** The field that it stood in. */
  field: string;
  row: Row;
}

/** The words that only one of the records has, which must therefore tell it from the others. */
function rareWords(rows: Row[]): Word[] {
  const texts = rows.map(({ text }) => text.toLowerCase());
  return rows.slice(0, 20).flatMap((row) => {
    const values = leaves(Object.keys(row.fields).length > 0 ? row.fields : { '': row.text });
    return values.flatMap(({ path: [field], value }) =>
      (typeof value === 'string' ? (value.slice(0, 200).match(WORD) ?? []) : [])
        .filter((word) => texts.filter((text) => text.includes(word.toLowerCase())).length === 1)
        .map((word) => ({ word, field: String(field), row })),
    );
  });
}

/** The records that this search could find: its own, or those of a list of the same kind. */
function recordsToFind(fixture: ReadFixture, all: Call): Row[] {
  const { tool, context, earlier } = fixture;
  const lists = context.means.readers.filter(
    (one) => one !== tool && isListTool(one) && subjectOf(one) === subjectOf(tool),
  );
  const calls = [all, ...lists.slice(0, 2).flatMap(({ name }) => richestOf(earlier.get(name) ?? []) ?? [])];
  const found = calls.flatMap((call) => (rowsOf(call).length > 1 ? listsIn(call) : []));
  return found.find((rows) => rareWords(rows).length > 0) ?? rowsOf(all);
}

/** Does a word of a record find that record, and nonsense not? */
async function probeSearch(fixture: ReadFixture, input: InputModel): Promise<Outcome[]> {
  const { tool } = fixture;
  const { name } = input.slot;
  const all = await fixture.without(input);
  const words = rareWords(recordsToFind(fixture, all));
  const titles = words.filter(({ field }) => NAME_FIELD.test(field.toLowerCase()));
  const ofRows = uniqueBy(titles.length > 0 ? titles : words, ({ row }) => row);
  const tried = uniqueBy([...ofRows.slice(0, 2), ...ofRows.slice(-1)], ({ word }) => word);
  const isGlob = fixture.base.inputs.length > 0 && JSON.stringify(fixture.base.arguments).includes('"*"');
  const search = (text: string): Promise<Call | null> => fixture.tryWith(input, isGlob ? `*${text}*` : text);
  const nonsense = await search(NONSENSE);
  const finds = async (text: string, word = text): Promise<boolean> => {
    const call = await search(text);
    const records = call && rowsOf(call).length > 0 ? listsIn(call).flatMap((rows) => rows.map((row) => row.text)) : [];
    const holdsIt = (recordsIn(call ?? all).sure ? records.join('\n') : valuesText(call ?? all)).includes(word);
    return call !== null && records.length > 0 && holdsIt && !(nonsense && sameRecords(call, nonsense));
  };

  let hit: Word | undefined;
  for (const one of tried) hit ??= (await finds(one.word)) ? one : undefined;
  if (hit) {
    const outcomes: Outcome[] = [pass(`finds a record by a word of it in ${name}.`)];
    const check = async (aspect: string, text: string, word: string): Promise<void> => {
      if (text !== '' && (await finds(text, word)))
        outcomes.push(observed(aspect, `finds a record by ${aspect} in ${name}.`));
    };
    const { word } = hit;
    await check('a word in another case', word === word.toUpperCase() ? word.toLowerCase() : word.toUpperCase(), word);
    await check('a part of a word', word.slice(1), word);
    for (const [field, [first, ...rest]] of [...groupBy(words, ({ field }) => field)].slice(0, MAX_FIELDS)) {
      // A word with a capital also shows whether both sides are put in one case.
      const one = [first, ...rest].find(({ word }) => word !== word.toLowerCase()) ?? first;
      if (field !== '') await check(`a word of its ${field}`, one.word, one.word);
    }
    if (nonsense && rowsOf(nonsense).length === 0)
      outcomes.push(observed('nonsense', `finds nothing for nonsense in ${name}.`));
    return outcomes;
  }

  const calls: (Call | null)[] = [];
  for (const { word } of tried) calls.push(await search(word));
  const isTelling = tried.length > 1 && !isConditional(tool, input) && recordsIn(all).sure;
  if (
    isTelling &&
    nonsense &&
    rowsOf(nonsense).length > 1 &&
    calls.every((call) => call && sameRecords(call, nonsense))
  )
    return [fail('probe-search', `returns the same records whatever ${name} is.`)];
  const isOwn = tried.every(({ row }) => rowsOf(all).includes(row));
  if (
    isTelling &&
    isOwn &&
    titles.length > 0 &&
    takesPlainText(tool, input) &&
    calls.every((call) => call && rowsOf(call).length === 0)
  )
    return [
      fail(
        'probe-search',
        `finds nothing when ${name} is a word from the ${titles[0]?.field} of a record that it has returned.`,
        'medium',
      ),
    ];
  return [unknown(`was not seen to find a record by ${name}.`, MORE_RECORDS)];
}
