// Does the quality score foretell a model's first call? Usage: npm run bench:model -- MODEL BASE_URL
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WIRES } from '../../src/agents/gateway/wires/index.js';
import { listenOnLoopback, readRequest, sendJson } from '../../src/base/loopback.js';
import { patientFetch } from '../../src/base/patient-fetch.js';
import { rangeText } from '../../src/eval/formats/rates.js';
import { differenceOf, lint, loadRun, type Rate, rateOf, runEvals } from '../../src/index.js';
import { VARIANTS, type Variant } from './flaws.js';
import { JOBS } from './listing.js';

/** A call takes about 30. A model that has made none by then has missed. */
const MOST_TOKENS = 120;

const [model, baseUrl] = process.argv.slice(2);
if (!model || !baseUrl) {
  console.error('Usage: npm run bench:model -- MODEL BASE_URL');
  process.exit(2);
}

/** Only the first call counts, so what follows it is answered here and costs the model no time. */
const firstStepOnly = await listenOnLoopback(async (request, response) => {
  const asked = JSON.parse((await readRequest(request, 2 ** 24)).toString());
  const done = { id: 'done', model, text: 'Done.', calls: [], usage: { inputTokens: 0, outputTokens: 0 } };
  if (asked.messages.at(-1).role === 'tool') return sendJson(response, 200, WIRES.chat.body(done));
  const body = JSON.stringify({ ...asked, max_tokens: MOST_TOKENS, seed: 1 });
  const headers = { 'content-type': 'application/json' };
  const answer = await patientFetch(`${baseUrl}/chat/completions`, { method: 'POST', headers, body });
  sendJson(response, answer.status, await answer.json());
});

async function measure(
  { tools, names }: Variant,
  folder: string,
): Promise<{ quality: number; tokens: number; right: Rate }> {
  const [target, file] = [join(folder, 'tools.json'), join(folder, 'bench.jobs.json')];
  const jobs = JOBS.map(({ prompt, tool, arguments: args }) => ({
    prompt,
    first: { tool: names[tool], arguments: args },
  }));
  writeFileSync(target, JSON.stringify({ serverInfo: { name: 'desk', version: '1' }, tools }));
  writeFileSync(file, JSON.stringify({ name: 'desk', mode: 'dry', runs: 1, jobs }));
  const { quality, metrics } = await lint(target);
  const options = { filters: [file], target, harness: [`direct:${model}`], baseUrl: `${firstStepOnly.origin}/v1` };
  const { attempts } = loadRun((await runEvals({ ...options, out: join(folder, 'run') })).directory);
  const unanswered = attempts.find(({ usage }) => usage === null);
  if (unanswered) throw new Error(unanswered.reason ?? 'The model did not answer.');
  const right = rateOf(attempts.filter(({ behaviour }) => behaviour.rightFirstCall).length, attempts.length);
  return { quality: quality ?? 0, tokens: metrics.modelTokens ?? 0, right };
}

const points = (share: number): string => `${share > 0 ? '+' : ''}${Math.round(share * 100)}`;

console.log(
  '| Listing | Tokens | Quality | Right first calls | Change in points (95% range) |\n| --- | --- | --- | --- | --- |',
);
let sound: Rate | undefined;
for (const variant of VARIANTS) {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-assay-bench-'));
  const { quality, tokens, right } = await measure(variant, folder).finally(() => rmSync(folder, { recursive: true }));
  const { lift = null, interval = null } = sound ? differenceOf(sound, right) : {};
  const change = lift === null || !interval ? '' : `${points(lift)} (${interval.map(points).join(' to ')})`;
  sound ??= right;
  console.log(
    `| ${variant.name} | ${tokens} | ${quality.toFixed(1)} | ${right.passed} of ${right.total} (${rangeText(right)}) | ${change} |`,
  );
}
firstStepOnly.close();
