import { textOf } from '../../base/json.js';
import { memoize } from '../../base/lists.js';
import { anyOf } from '../../base/text.js';
import { stemsOf } from '../../base/words.js';
import { FORMS, LANGUAGE, NAMES_LANGUAGE, OPEN_NAMES, SEARCHES, STATEMENT_NAMES } from '../../lexicon/statements.js';
import { inputNodes, type Tool } from '../protocol/tool.js';

const RUNS_LANGUAGE = anyOf(
  new RegExp(`${LANGUAGE.source}\\b( \\w+){0,2} (quer(y|ies)|statements?|commands?|mutations?|scripts?)\\b`),
  new RegExp(`\\b(runs?|executes?)( [\\w-]+){0,4} ${LANGUAGE.source}\\b`),
  /\b(runs?|executes?)( [\w-]+){0,3} (quer(y|ies)|statements?)( \w+){0,4} database\b/,
);

/** Whether an input of this name holds a statement in some tools. */
export const mayHoldStatement = (name: string): boolean =>
  stemsOf(name).some((word) => OPEN_NAMES.has(word) || STATEMENT_NAMES.has(word));

/** The paths of the inputs, at any depth, whose text a database runs. */
export const statementInputs: (tool: Tool) => string[] = memoize((tool: Tool) => {
  const toolRuns = RUNS_LANGUAGE.test(`${stemsOf(tool.name).join(' ')}. ${tool.description}`);
  return inputNodes(tool).flatMap(({ keyword, name, path, schema }) => {
    const type = textOf(schema.type);
    const holdsNoText = /boolean|integer|number|object/.test(type) && !type.includes('string');
    if (keyword !== 'properties' || schema.enum || holdsNoText) return [];
    const words = stemsOf(name ?? '').filter((word) => !FORMS.has(word));
    const last = words.at(-1) ?? '';
    const description = textOf(schema.description ?? '');
    // Unlike a bare `statement`, a `problem_statement` or a `bank_statement` needs a language to be named.
    const isQualified = last === 'statement' && words.length > 1;
    const isOpen =
      isQualified ||
      (OPEN_NAMES.has(last) &&
        (!SEARCHES.test(description) || RUNS_LANGUAGE.test(description) || /\bSELECT\b/.test(description)));
    if (!isOpen) return STATEMENT_NAMES.has(last) ? path : [];
    const namesOne = words.slice(0, -1).some((word) => STATEMENT_NAMES.has(word)) || NAMES_LANGUAGE.test(description);
    return toolRuns || namesOne ? path : [];
  });
});
