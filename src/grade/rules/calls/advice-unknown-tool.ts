import { leaves } from '../../../base/json.js';
import { memoize, uniqueBy } from '../../../base/lists.js';
import { quote } from '../../../base/text.js';
import { wordsOf } from '../../../base/words.js';
import { ADVICE_FIELD, ADVISES_A_CALL } from '../../../lexicon/records.js';
import { actionOf } from '../../../mcp/effects/verbs.js';
import type { Evidence } from '../../evidence/types.js';
import { stackTraceAt } from '../../infer/replies/error-words.js';
import { contentsOf } from '../../infer/replies/records.js';
import type { JudgedCall } from '../../infer/verdicts/index.js';
import { opensFiles } from '../core/answers.js';
import { defineRule, eachCall } from '../core/rule.js';

const SHORT_REPLY = 600;
const ADVICE = new RegExp(
  `${ADVISES_A_CALL.source}['"\`]?([a-z][a-z\\d]*(?:[_-][a-z\\d]+)+)(?![\\w=:/-]|\\.\\w)`,
  'gi',
);

/** Every word of the listing that has the look of a name: its tools, inputs and choices. */
const namesIn = memoize(({ listing }: Evidence) => {
  const names = leaves(listing.tools).flatMap(({ path, value }) => [
    ...path,
    ...(path.at(-1) === 'description' ? [] : [value]),
  ]);
  return new Set(names.map((name) => wordsOf(String(name)).join('_')));
});

/** What a reply says to its caller, as opposed to the data that it holds. */
function remarksIn({ call, tool, reading }: JudgedCall): string {
  const { data, prose } = contentsOf(call);
  const fields = data
    .flatMap(leaves)
    .filter(({ path }) => path.every((key) => typeof key === 'string') && ADVICE_FIELD.test(String(path.at(-1))));
  const isRemark = reading.status === 'refused' || (prose.length < SHORT_REPLY && !opensFiles(tool));
  return [...fields.map(({ value }) => value), isRemark && stackTraceAt(prose) === -1 ? prose.slice(0, 2000) : ''].join(
    '\n',
  );
}

const hits = eachCall((judged, { evidence, tools }) => {
  const remarks = judged.call.purpose === 'unknown-tool' ? '' : remarksIn(judged);
  const [advice, name] =
    [...remarks.matchAll(ADVICE)].find(([, one = '']) => {
      const words = wordsOf(one);
      // It must be spelled as this server spells its tools, with a verb, and be no tool's name with or without a prefix.
      const looksLikeATool =
        actionOf(words[0] ?? '') !== undefined &&
        one === one.toLowerCase() &&
        judged.tool.name.includes(/[_-]/.exec(one)?.[0] ?? '');
      const isKnown =
        namesIn(evidence).has(words.join('_')) ||
        tools.some((tool) => tool.name.endsWith(one) || one.endsWith(tool.name));
      return looksLikeATool && !isKnown && !JSON.stringify(judged.call.arguments).includes(one);
    }) ?? [];
  return advice === undefined
    ? null
    : {
        cause: name,
        message: `tells the agent to call ${name}, which the server does not list.`,
        evidence: quote(remarks.slice(remarks.indexOf(advice)), 100),
      };
});

export const adviceUnknownTool = defineRule({
  id: 'advice-unknown-tool',
  severity: 'warning',
  needs: 'calls',
  part: 'calls',
  summary: 'An error or a hint in a result tells the agent to call a tool that is not in the listing.',
  fix: 'Name a tool that is listed, and keep such advice in step with the tools that are switched on.',
  check: (context) => uniqueBy(hits(context), ({ tool }) => tool),
});
