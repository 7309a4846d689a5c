import { type JsonObject, leaves } from '../../base/json.js';
import { groupBy, uniqueBy } from '../../base/lists.js';
import { excerpt } from '../../base/text.js';
import { sentencesOf, wordsOf } from '../../base/words.js';
import type { Call, Evidence } from '../../grade/evidence/types.js';
import { classify } from '../../mcp/effects/tool-class.js';
import { actionOf, wordingOf } from '../../mcp/effects/verbs.js';
import { readReply } from '../../mcp/protocol/reply.js';
import { type Tool, toolsOf } from '../../mcp/protocol/tool.js';
import type { Job } from './jobs-schema.js';

const MOST_JOBS = 20;
const MOST_NAMES = 10;
const LONGEST_VALUE = 60;
const TELLING_KEY = /^(title|name|subject|label|display_?name)$/i;

/** The call with real values that worked and needed the fewest. */
function provenCall(tool: Tool, calls: Call[]): Call | undefined {
  const worked = calls.filter(
    (call) =>
      call.tool === tool.name &&
      call.valid &&
      ['default', 'typical', 'with-optional'].includes(call.purpose) &&
      readReply(call.reply).status === 'ok',
  );
  return worked.sort((a, b) => a.inputs.length - b.inputs.length)[0];
}

/** A field that a person would ask for, by its path in the result. `*` stands for each item of a list. */
function tellingField(call: Call | undefined): { key: string; pick: string; isList: boolean } | null {
  const [data] = call ? readReply(call.reply).data : [];
  const named = leaves(data).filter(
    ({ path, value }) =>
      TELLING_KEY.test(String(path.at(-1))) &&
      typeof value === 'string' &&
      value !== '' &&
      value.length <= LONGEST_VALUE,
  );
  const [[pick, found] = []] = groupBy(named, ({ path }) =>
    path.map((step) => (typeof step === 'number' ? '*' : step)).join('.'),
  );
  if (!pick || !found || found.length > MOST_NAMES || Object.values(call?.arguments ?? {}).includes(found[0].value))
    return null;
  return { key: String(found[0].path.at(-1)).toLowerCase(), pick, isList: pick.includes('*') };
}

const phrase = (name: string): string => wordsOf(name).join(' ');
const shown = (value: unknown): string =>
  typeof value === 'string' ? `"${excerpt(value, 120)}"` : JSON.stringify(value);

/** "Returns all notes as one document." as a wish. */
function wishFrom({ description }: Tool, thing: string): string {
  const [, verb = '', wanted] =
    /^(\w+?)(?:(?<=ch)es|s)? (.{3,120}?)[.!]?$/.exec(sentencesOf(description)[0] ?? '') ?? [];
  if (wanted && /^(return|provide)$/i.test(verb)) return `I need ${wanted}`;
  return wanted && actionOf(verb.toLowerCase()) === 'read'
    ? `Please ${verb.toLowerCase()} ${wanted}`
    : `I need the ${thing}`;
}

function jobFor(tool: Tool, calls: Call[], product: string | null): Job {
  const call = provenCall(tool, calls);
  const required = tool.fields.filter((field) => field.required);
  const args: JsonObject =
    call?.arguments ?? Object.fromEntries(required.map(({ name }) => [name, `<${phrase(name)}>`]));
  const verb = wordingOf(tool).name?.word ?? '';
  const thing =
    wordsOf(tool.name)
      .filter((word) => word !== verb && word !== 'all' && actionOf(word) !== 'read')
      .join(' ') || 'records';
  const where = product ? ` in ${product}` : '';
  const [[key, value] = [], ...others] = Object.entries(args);
  const field = tellingField(call);
  const given = Object.entries(args)
    .map(([name, one]) => `the ${phrase(name)} ${shown(one)}`)
    .join(' and ');
  const isSearch =
    ['search', 'find', 'query', 'lookup'].includes(verb) && typeof value === 'string' && others.length === 0;
  let prompt = `${wishFrom(tool, thing)}${where}${given && `, for ${given}`}.`;
  if (isSearch) prompt = `Do I have any ${thing}${where} that mention ${shown(value)}?`;
  else if (field?.isList && !key)
    prompt = `${thing.endsWith('s') ? `Which ${thing} do I have` : `What is in the ${thing}`}${where}? Give me each ${field.key}.`;
  else if (field && !field.isList && key) prompt = `What is the ${field.key} of the ${thing}${where} with ${given}?`;
  else if (verb === 'list' && !key)
    prompt = `${thing.endsWith('s') ? `Which ${thing} are there` : `What is in the ${thing}`}${where}?`;
  const asksField = field && !isSearch && field.isList === !key;
  const fixed = { tool: tool.name, ...(key ? { arguments: args } : {}) };

  return {
    name: phrase(tool.name),
    prompt,
    first: key && call ? fixed : tool.name,
    ...(asksField ? { answer: { from: { ...fixed, pick: field.pick } } } : {}),
  };
}

/** A job for each read tool. Every other one leaves the product unnamed, to show whether an agent finds it by itself. */
export function suggestedJobs({ listing, calls }: Evidence, product: string): Job[] {
  const reads = uniqueBy(toolsOf(listing), ({ name }) => phrase(name)).filter(
    (tool) => classify(tool).kind === 'read' && !/deprecated/i.test(tool.description),
  );
  const proven = reads.filter((tool) => provenCall(tool, calls ?? []));
  return (proven.length > 0 ? proven : reads)
    .slice(0, MOST_JOBS)
    .map((tool, index) => jobFor(tool, calls ?? [], index % 2 === 0 ? null : product));
}
