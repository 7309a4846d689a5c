// Sends each job through an app's own search for tools. No model is needed for that.

import { prefixOf } from '../agents/gateway/access/access.js';
import { discover, type Search, searchIn } from '../agents/gateway/access/index.js';
import { pairByName } from '../agents/gateway/access/naming.js';
import type { Script } from '../agents/gateway/script.js';
import { objectOr } from '../base/json.js';
import { unique } from '../base/lists.js';
import { sentencesOf, singular, stemsOf, wordsOf } from '../base/words.js';
import type { AppView, JobSearch, Ranking } from '../grade/evidence/app-views.js';
import { FILLER, SAYS_HOW_TO_REPLY } from '../lexicon/questions.js';
import { inputNodes, type Tool } from '../mcp/protocol/tool.js';
import { type AppUnderTest, type OfferedServer, runApp } from './run-app.js';

const DEEPEST_RANK = 25;
const MOST_ABOVE = 5;

export interface SearchJob {
  name: string;
  prompt: string;
  /** The tool that it should begin with. */
  tool: string;
  /** What a model would search for. By default the telling words of the prompt. */
  keywords?: string[];
  /** The values that the tool is to be sent, which no definition need mention. */
  values?: string[];
  /** @internal Its ID in a run. */
  id?: string;
}

/** A model searches for what is to be done, and not for the record that it is to be done to. */
export function keywordsOf({ prompt, keywords, values = [] }: SearchJob): string[] {
  if (keywords) return unique(keywords.flatMap(wordsOf));
  const data = new Set(values.flatMap(wordsOf));
  const sentences = sentencesOf(prompt).filter((sentence, at) => at === 0 || !SAYS_HOW_TO_REPLY.test(sentence));
  const plain = sentences.join(' ').replace(/\{\{.*?\}\}|"[^"]*"|“[^”]*”|`[^`]*`|\S*[\d/@]\S*/g, ' ');
  const words = unique(wordsOf(plain)).filter((word) => !FILLER.has(word));
  const telling = words.filter((word) => !data.has(word));
  return telling.length > 0 ? telling : words;
}

function absentFrom(text: string, words: string[]): string[] {
  const has = new Set(stemsOf(text));
  return words.filter((word) => !has.has(singular(word)));
}

function wordingOf(tool: Tool): string {
  const inputs = inputNodes(tool).map(({ name, schema }) => [name, schema.description, schema.enum]);
  return [tool.name, objectOr(tool.raw).title, tool.description, inputs].flat(3).join(' ');
}

/** Apps differ in what they read, and one does not split a name at its underscores. So each word is tried alone. */
function* unreadAmong(search: Search, words: string[], seenAs: string | undefined): Script<string[]> {
  const unread: string[] = [];
  for (const word of words) {
    const found = yield* search(word, DEEPEST_RANK);
    if (found.length < DEEPEST_RANK && !found.includes(seenAs ?? '')) unread.push(word);
  }
  return unread;
}

function* rankingOf(
  search: Search,
  query: string,
  seenAs: string | undefined,
  nameOf: (seen: string) => Ranking['above'][number],
): Script<Ranking> {
  const [shown, all] = query.trim() === '' ? [[], []] : [yield* search(query), yield* search(query, DEEPEST_RANK)];
  const at = all.indexOf(seenAs ?? '');
  return {
    query,
    rank: at === -1 ? null : at + 1,
    isShown: shown.includes(seenAs ?? ''),
    above: all.slice(0, at === -1 ? MOST_ABOVE : Math.min(at, MOST_ABOVE)).map(nameOf),
  };
}

/** `undefined` for an app that has no search. `server` may be a saved copy, since nothing is called. */
export async function searchThrough(
  underTest: AppUnderTest,
  server: OfferedServer & { tools: Tool[] },
  jobs: SearchJob[],
): Promise<AppView['search']> {
  const { alias, tools } = server;
  const searched = await runApp(underTest, server, function* (first) {
    const search = searchIn(first);
    if (!search) return undefined;
    // This also waits for a server that the app is still connecting to.
    const pairs = [...pairByName(tools, (yield* discover(first, alias, tools)).tools, alias)];
    const nameOf = (seen: string): Ranking['above'][number] => {
      const [tool] = pairs.find(([, known]) => known.name === seen) ?? [];
      return { name: tool?.name ?? seen, own: !tool && !new RegExp(`^${prefixOf(alias)}`).test(seen) };
    };
    const found: JobSearch[] = [];
    for (const job of jobs) {
      const tool = tools.find(({ name }) => name === job.tool);
      if (!tool) continue;
      const [keywords, seenAs] = [keywordsOf(job), pairs.find(([one]) => one === tool)?.[1].name];
      const undescribed = absentFrom(`${alias} ${tool.description}`, keywords);
      const lacks = absentFrom(wordingOf(tool), undescribed);
      found.push({
        id: job.id ?? job.name,
        job: job.name,
        tool: tool.name,
        byPrompt: yield* rankingOf(search, job.prompt, seenAs, nameOf),
        byKeywords: yield* rankingOf(search, keywords.join(' '), seenAs, nameOf),
        lacks,
        unread: yield* unreadAmong(
          search,
          undescribed.filter((word) => !lacks.includes(word)),
          seenAs,
        ),
      });
    }
    return { model: first.model, jobs: found };
  });
  const { searchModel } = underTest.copy.harness;
  return (
    searched ??
    (searchModel && !underTest.model ? searchThrough({ ...underTest, model: searchModel }, server, jobs) : undefined)
  );
}
