// How one attempt at a job goes, and when it has passed.
import { UsageError } from '../../base/errors.js';
import { canonicalJson, type Json, type JsonObject, objectOr, parseJson, textOf } from '../../base/json.js';
import { excerpt, listOf, quote } from '../../base/text.js';
import { declaresFailure } from '../../grade/infer/replies/quiet-failure.js';
import { filled, NothingThere, referencesIn } from '../../mcp/protocol/references.js';
import { isExactly, mentions, truthIn } from '../authoring/answers.js';
import { isIntended } from '../authoring/behaviour.js';
import type { Turn } from '../authoring/evals.js';
import { type Checks, checksOf, firstOf, isTruth, type Job, type Truth } from '../authoring/jobs-schema.js';
import { type AttemptContext, type Rehearsal, TruthMoved } from './types.js';

/** Why a reply does not give these values, or `null`. */
type Comparison = (reply: string, values: string[]) => string | null;

/** A reference may have brought a number or a list. */
const valuesOf = (given: unknown): string[] => [given ?? []].flat(2).map(textOf);
const quoted = (values: string[]): string => listOf(values.map((value) => quote(value, 40)));

const lacks: Comparison = (reply, values) => {
  const lacking = values.filter((value) => !mentions(reply, value));
  return lacking.length > 0 ? `The answer lacks ${quoted(lacking)}: ${quote(reply, 100)}` : null;
};
const differs: Comparison = (reply, values) => {
  if (isExactly(reply, values)) return null;
  const last = quote(reply.trim().split('\n').at(-1) ?? '', 100);
  return lacks(reply, values)
    ? `The answer is not ${quoted(values)}: ${last}`
    : `The answer has ${quoted(values)} only among other words, and its last line must be that alone: ${last}`;
};

export function truthsOf(checks: Checks | undefined): [Truth, Comparison][] {
  const { from, equals } = checks ?? {};
  const pairs: [Truth | undefined, Comparison][] = [
    [from, lacks],
    [isTruth(equals) ? equals : undefined, differs],
  ];
  return pairs.filter((pair): pair is [Truth, Comparison] => pair[0] !== undefined);
}

const takeTruth = async (server: Rehearsal, truth: Truth): Promise<string[]> =>
  truthIn(await server.callAside(truth.tool, truth.arguments ?? {}), truth);

/** The job with the results of its setup filled in. */
function withResults(job: Job, results: JsonObject): Job {
  const { prompt, first, answer } = job;
  // With no setup, other braces may be the job's own text.
  const refers = referencesIn([prompt, first, answer] as Json).some((path) => /^\w+\.data\./.test(path));
  if (Object.keys(results).length === 0 && !refers) return job;
  try {
    const parts = objectOr(filled({ prompt, first, answer } as Json, results));
    return { ...job, ...parts, prompt: textOf(parts.prompt) };
  } catch (error) {
    if (!(error instanceof NothingThere)) throw error;
    throw new UsageError(`The setup gave no ${error.message}.`, 'Fix that reference in the job.');
  }
}

/** With no answer to check, a job is done by the right call. */
function requireCall(job: Job, { toolCalls }: Turn): void {
  const first = firstOf(job);
  const calls = toolCalls.filter((call) => call.mcp);
  if (!calls[0]) throw new Error('The agent never called the server.');
  if (first && !isIntended(calls[0], first))
    throw new Error(`The first call was ${calls[0].mcp?.tool} ${excerpt(JSON.stringify(calls[0].input), 80)}.`);
  // A write that was held back was still the right thing to try.
  const judged = first ? [calls[0]] : calls;
  if (
    !judged.some(
      ({ ok, output, answeredBy }) => (ok && !declaresFailure(parseJson(output))) || answeredBy === 'read-only',
    )
  )
    throw new Error(`${calls[0].mcp?.tool} failed: ${quote(calls[0].output, 100)}.`);
}

function flawOfReply(reply: string, { contains, equals, excludes, matches }: Checks): string | null {
  const forbidden = valuesOf(excludes).filter((value) => mentions(reply, value));
  if (forbidden.length > 0) return `The answer gives ${quoted(forbidden)}, which it must not: ${quote(reply, 100)}`;
  if (matches !== undefined && !new RegExp(matches, 'i').test(reply))
    return `The answer does not match ${matches}: ${quote(reply, 100)}`;
  const isWritten = equals !== undefined && !isTruth(equals);
  return lacks(reply, valuesOf(contains)) ?? (isWritten ? differs(reply, valuesOf(equals)) : null);
}

async function requireState(job: Job, context: AttemptContext, { toolCalls }: Turn): Promise<void> {
  const flaw = await context.checkState();
  if (flaw === null) return;
  const held = toolCalls.filter(({ answeredBy }) => answeredBy === 'read-only').map(({ mcp }) => mcp?.tool ?? '');
  const intended = held.find((tool) => tool === firstOf(job)?.tool || job.allow?.includes(tool));
  if (intended)
    throw new UsageError(`The job needs ${intended}, and its call was held back.`, 'Give the job mode: live.');
  throw new Error(
    held.length > 0 ? `${flaw} A call of ${listOf(held)} was held back, since the mode is read-only.` : flaw,
  );
}

/** Whether anything but what it must not say is asked of the reply. */
const asksAnswer = ({ excludes, ...others }: Checks = {}): boolean => Object.keys(others).length > 0;

const alreadyDone = (): UsageError =>
  new UsageError(
    'Its after steps pass before the agent has done anything.',
    'Undo that state in the setup or the teardown, or give the job an answer as well.',
  );

export async function attemptJob(written: Job, context: AttemptContext): Promise<void> {
  const job = withResults(written, await context.setUp());
  const checks = checksOf(job);
  // An earlier attempt may have left the state that this one is to bring about.
  if (job.after && !asksAnswer(checks) && (await context.checkState()) === null) throw alreadyDone();
  const truths = truthsOf(checks);
  const takeTruths = async (when: 'before' | 'after'): Promise<string[][]> => {
    const taken: string[][] = [];
    for (const [truth] of truths) taken.push(await takeTruth(context, truth));
    for (const values of taken) context.note({ type: 'truth', when, values });
    return taken;
  };
  context.intend(
    firstOf(job),
    truths.map(([truth]) => truth),
  );
  const earlier = await takeTruths('before');
  const turn = await context.send(job.prompt);
  const flaw = checks && flawOfReply(turn.text, checks);
  if (flaw) throw new Error(flaw);
  // Silence says nothing forbidden, and must not pass for that.
  if (!asksAnswer(checks) && !job.after) requireCall(job, turn);

  const after = await takeTruths('after');
  // What the agent has changed itself is no excuse, and the value from before is then a wrong answer.
  const before = (await context.hasWritten(turn)) ? after : earlier;
  for (const [at, [, compare]] of truths.entries()) {
    const [then = [], now = []] = [before[at], after[at]];
    const wrong = compare(turn.text, now) && compare(turn.text, then);
    if (wrong && canonicalJson(then.toSorted()) !== canonicalJson(now.toSorted()))
      throw new TruthMoved(
        `The right answer changed from ${excerpt(listOf(then), 60)} to ${excerpt(listOf(now), 60)}.`,
      );
    if (wrong) throw new Error(wrong);
  }
  if (job.after) await requireState(job, context, turn);
  if (checks?.judge) await context.judge(checks.judge);
}

/** Goes through a job with no agent. Throws a `UsageError` if no answer could pass, or no deed is needed to. */
export async function rehearseJob(written: Job, server: Rehearsal, mayWrite: boolean): Promise<void> {
  const job = withResults(written, await server.setUp());
  const checks = checksOf(job) ?? {};
  const wanted = [...valuesOf(checks.contains), ...valuesOf(isTruth(checks.equals) ? [] : checks.equals)];
  for (const [truth] of truthsOf(checks)) wanted.push(...(await takeTruth(server, truth)));
  const both = valuesOf(checks.excludes).filter((value) => wanted.some((one) => mentions(one, value)));
  if (both.length > 0)
    throw new UsageError(`The answer must give ${quoted(both)}, and must not.`, 'Take it out of excludes.');
  if (!job.after) return;
  const flaw = await server.checkState();
  if (flaw && !mayWrite)
    throw new UsageError(
      `Its after steps need a write, and the mode is read-only. ${flaw}`,
      'Give the job allow: [TOOL] with each tool that the agent may write with, or mode: live.',
    );
  if (!flaw && !asksAnswer(checks)) throw alreadyDone();
}
