import { type JsonObject, leaves, textOf } from '../../base/json.js';
import { uniqueBy } from '../../base/lists.js';
import { MASK } from '../../base/secrets/secrets.js';
import { excerpt } from '../../base/text.js';
import { sentencesOf, singular, wordsOf } from '../../base/words.js';
import type { Call, Evidence } from '../../grade/evidence/types.js';
import { nonAnswerOf } from '../../grade/infer/replies/answers.js';
import { succeeded } from '../../grade/infer/replies/outcome.js';
import { recordsIn, valuesText } from '../../grade/infer/replies/records.js';
import { NAME_FIELD } from '../../lexicon/records.js';
import { classify } from '../../mcp/effects/tool-class.js';
import { actionOf, wordingOf } from '../../mcp/effects/verbs.js';
import { type Tool, toolsOf } from '../../mcp/protocol/tool.js';
import { mentions } from './answers.js';
import { type Askable, askablesIn } from './askable.js';
import type { Job } from './jobs-schema.js';

const MOST_JOBS = 20;
const MOST_TWO_STEP_JOBS = 5;

/** A job that is still to be told whether it names the product. */
type Draft = (where: string) => Job;

const isTypical = ({ valid, purpose }: Call): boolean =>
  valid && ['default', 'typical', 'with-optional'].includes(purpose);

/** The calls to a tool that got a real answer, with the fewest inputs first. */
function answeredCalls({ name }: Tool, calls: Call[]): Call[] {
  const own = calls.filter((call) => call.tool === name);
  return own
    .filter((call) => isTypical(call) && !call.whole && !JSON.stringify(call.arguments).includes(MASK))
    .filter((call) => succeeded(call) && nonAnswerOf(call, own) === null)
    .sort((a, b) => a.inputs.length - b.inputs.length);
}

const phrase = (name: string): string => wordsOf(name).join(' ');
const shown = (value: unknown): string => (typeof value === 'string' ? `"${value}"` : JSON.stringify(value));
const givenIn = (args: JsonObject): string =>
  Object.entries(args)
    .map(([name, value]) => `the ${phrase(name)} ${shown(value)}`)
    .join(' and ');
const firstOf = ({ tool, arguments: args }: Call): Job['first'] =>
  Object.keys(args).length > 0 ? { tool, arguments: args } : tool;

function thingOf(tool: Tool): string {
  const verb = wordingOf(tool).name?.word;
  const nouns = wordsOf(tool.name).filter((word) => word !== verb && word !== 'all' && actionOf(word) !== 'read');
  return nouns.join(' ') || 'records';
}

/** What a tool does, as a wish: "Returns all notes as one document." becomes "I need all notes as one document". */
function wishFrom(tool: Tool): string {
  const [, verb = '', wanted] =
    /^(\w+?)(?:(?<=ch)es|s)? (.{3,120}?)[.!]?$/.exec(sentencesOf(tool.description)[0] ?? '') ?? [];
  if (wanted && /^(return|provide)$/i.test(verb)) return `I need ${wanted}`;
  return wanted && actionOf(verb.toLowerCase()) === 'read'
    ? `Please ${verb.toLowerCase()} ${wanted}`
    : `I need the ${thingOf(tool)}`;
}

function promptFor(tool: Tool, args: JsonObject, where: string, asked?: Askable): string {
  const [thing, given, values] = [thingOf(tool), givenIn(args), Object.values(args)];
  const verb = wordingOf(tool).name?.word ?? '';
  const tell = !asked ? '' : asked.isList ? ` Give me each ${singular(asked.what)}.` : ` Give me the ${asked.what}.`;
  if (['search', 'find', 'lookup'].includes(verb) && values.length === 1 && typeof values[0] === 'string')
    return `Which ${thing}${where} mention ${shown(values[0])}?${tell}`;
  if (asked?.isList && !given && thing.endsWith('s')) return `Which ${thing} do I have${where}?${tell}`;
  if (asked && !asked.isList && given && verb === 'get')
    return `What is the ${asked.what} of the ${thing}${where} with ${given}?`;
  return `${wishFrom(tool)}${where}${given && `, for ${given}`}.${tell}`;
}

const isNewTo = (text: string, { values }: Askable): boolean => values.some((value) => !mentions(text, value));

function oneStepJob(tool: Tool, calls: Call[]): Draft[] {
  return calls.flatMap((call) =>
    askablesIn(call)
      // An agent could repeat what the question or the definition tells it.
      .filter((asked) => isNewTo(`${promptFor(tool, call.arguments, '')} ${tool.description}`, asked))
      .map((asked) => (where: string) => ({
        name: phrase(tool.name),
        prompt: promptFor(tool, call.arguments, where, asked),
        first: firstOf(call),
        answer: asked.answer,
      })),
  );
}

/** How a person would point at the listed record that has this key, without knowing the key. */
function pointerTo(key: string, listing: Call, thing: string): string | null {
  const { rows } = recordsIn(listing);
  const at = rows.findIndex(({ fields, text }) => text === key || Object.values(fields).map(textOf).includes(key));
  const [field, name] =
    Object.entries(rows[at]?.fields ?? {}).find(([one]) => NAME_FIELD.test(wordsOf(one).at(-1) ?? '')) ?? [];
  const isUnique = field !== undefined && rows.filter(({ fields }) => fields[field] === name).length === 1;
  if (isUnique && typeof name === 'string' && !mentions(name, key)) return `the ${thing} ${shown(excerpt(name, 120))}`;
  return at === 0 ? `the first ${thing}` : null;
}

/** The key that one tool needs is in another's reply, and the answer is not. */
function twoStepJob(tool: Tool, answered: Map<Tool, Call[]>): Draft[] {
  return (answered.get(tool) ?? []).flatMap((call) => {
    const [input, ...others] = call.inputs.filter(({ from }) => from !== undefined && from !== tool.name);
    const [lister, listings = []] = [...answered].find(([{ name }]) => name === input?.from) ?? [];
    const [sent, ...more] = leaves(call.arguments);
    if (!lister || !sent || others.length + more.length > 0) return [];
    return listings.slice(0, 1).flatMap((listing) => {
      const record = pointerTo(textOf(sent.value), listing, singular(thingOf(lister)));
      const given = givenIn(listing.arguments);
      const known = `${valuesText(listing)} ${given} ${record} ${thingOf(tool)}`;
      const unlisted = askablesIn(call).filter((asked) => record && isNewTo(known, asked));
      const whose = thingOf(tool) === singular(thingOf(lister)) ? 'that it has' : `of its ${thingOf(tool)}`;
      return unlisted.map(({ what, isList, answer }) => (where: string) => ({
        name: `${phrase(lister.name)}, then ${phrase(tool.name)}`,
        prompt: `Look up ${record}${where}${given && `, for ${given}`}, and give me ${isList ? `each ${singular(what)}` : `the ${what}`} ${whose}.`,
        first: firstOf(listing),
        answer,
      }));
    });
  });
}

/** Where no answer is to be had, a job can ask no more than the right call. */
function callOnlyJob(tool: Tool, calls: Call[]): Draft {
  const worked = calls.find((call) => call.tool === tool.name && isTypical(call) && succeeded(call));
  const required = tool.fields.filter((field) => field.required);
  const args = worked?.arguments ?? Object.fromEntries(required.map(({ name }) => [name, `<${phrase(name)}>`]));
  return (where) => ({
    name: phrase(tool.name),
    prompt: promptFor(tool, args, where),
    first: worked ? firstOf(worked) : tool.name,
  });
}

/**
 * A job for each read tool that gave an answer, and some that need two. Every other one leaves the product unnamed, to
 * show whether an agent finds it by itself.
 */
export function suggestedJobs({ listing, calls }: Evidence, product: string): { jobs: Job[]; unanswered: string[] } {
  const reads = uniqueBy(toolsOf(listing), ({ name }) => phrase(name)).filter(
    (tool) => classify(tool).kind === 'read' && !/deprecated/i.test(tool.description),
  );
  const answered = new Map(reads.map((tool) => [tool, answeredCalls(tool, calls ?? [])]));
  const single = new Map([...answered].map(([tool, own]) => [tool, oneStepJob(tool, own).slice(0, 1)]));
  const double = reads.flatMap((tool) => twoStepJob(tool, answered).slice(0, 1)).slice(0, MOST_TWO_STEP_JOBS);
  const withAnswers = [...[...single.values()].flat().slice(0, MOST_JOBS - double.length), ...double];
  const drafts =
    withAnswers.length > 0 ? withAnswers : reads.slice(0, MOST_JOBS).map((tool) => callOnlyJob(tool, calls ?? []));
  return {
    jobs: drafts.map((draft, index) => draft(index % 2 === 0 ? '' : ` in ${product}`)),
    unanswered: reads.filter((tool) => single.get(tool)?.length === 0).map(({ name }) => name),
  };
}
