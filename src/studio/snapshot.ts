import { unique } from '../base/lists.js';
import { pageHtml } from './page.js';
import { type ProjectOptions, Session } from './session.js';
import { addressOf, type Views } from './types.js';
import { viewsOf } from './views.js';

const SAVED_RUNS = 5;
const SAVED_CALLS = 300;
const SAVED_TRANSCRIPTS = 300;

/** The studio's views, each asked for once, as one read-only page that opens offline. */
export async function studioHtml(options: ProjectOptions = {}): Promise<string> {
  const views = viewsOf(new Session(options), () => ({ running: false, runProblem: null }));
  const saved: Record<string, unknown> = {};
  const save = async <Name extends keyof Views>(
    name: Name,
    ...args: Parameters<Views[Name]>
  ): Promise<ReturnType<Views[Name]>> => {
    const answer = await (views[name] as (...given: unknown[]) => unknown)(...args);
    saved[addressOf(name, args)] = answer;
    return answer as ReturnType<Views[Name]>;
  };
  const overview = await save('overview');
  overview.runs.splice(SAVED_RUNS);
  for (const { name } of overview.tools) await save('tool', name);
  for (const rule of unique(overview.findings.map((finding) => finding.rule))) await save('rule', rule);
  const calls = (await save('calls'))?.calls ?? [];
  const failedFirst = calls.toSorted((a, b) => Number(b.verdict === 'fail') - Number(a.verdict === 'fail'));
  for (const { at } of failedFirst.slice(0, SAVED_CALLS)) await save('call', at);
  for (const { name } of (await save('apps'))?.tools ?? []) await save('shown', name);
  const attempts: { run: string; id: string; passed: boolean }[] = [];
  for (const { id: run } of overview.runs)
    attempts.push(
      ...(await save('run', run)).attempts.map(({ id, outcome }) => ({ run, id, passed: outcome === 'pass' })),
    );
  for (const { run, id } of attempts.sort((a, b) => Number(a.passed) - Number(b.passed)).slice(0, SAVED_TRANSCRIPTS))
    await save('attempt', run, id);
  return pageHtml(saved);
}
