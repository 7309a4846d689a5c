import { folder, object, server, tool, writer } from './fixtures.js';
import { listen } from './http.js';

export const MODEL_KEY = 'model-key-0123456789';

/** A reply of Chat Completions. */
export const completion = (content, usage = { prompt_tokens: 1000, completion_tokens: 0 }, choice = {}) =>
  Response.json({
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop', ...choice }],
    usage,
  });

/**
 * A project whose one job is done by a model that `answer` plays. It is given the number of the request, and the request
 * with its `json`. `harness` may be a function of the mock's origin.
 */
export async function modelProject(answer, harness = {}, runs = 4, file = {}) {
  const requests = [];
  const origin = await listen(async (request) => {
    const seen = { url: new URL(request.url), headers: request.headers, json: await request.json().catch(() => null) };
    return answer(requests.push(seen), seen);
  });
  const use = {
    use: 'direct',
    model: 'local',
    baseUrl: `${origin}/v1`,
    apiKeyEnv: 'MODEL_KEY',
    price: { input: 1000, output: 0 },
    ...(typeof harness === 'function' ? harness(origin) : harness),
  };
  const cwd = folder({
    '.env.local': `MODEL_KEY=${MODEL_KEY}`,
    'a.jobs.json': {
      target: server([tool('list_items'), writer('add_item', 'Adds an item.', object())]).line,
      runs,
      harness: use,
      jobs: [{ prompt: 'Ready?', answer: 'yes' }],
      ...file,
    },
  });
  return { cwd, requests, origin };
}
