import type { Model } from './gateway.js';
import { lastResult } from './request.js';
import type { ModelRequest, ModelTurn } from './wires/types.js';

/** A model's part in a conversation. It yields each turn, and is handed the request that follows. */
export type Script<Outcome = void> = Generator<ModelTurn, Outcome, ModelRequest>;

/** Good as a title or a summary, and as the JSON that some side requests want. */
const SIDE_ANSWER: ModelTurn = { text: '{}' };

export interface Performance<Outcome> {
  model: Model;
  /** Resolves when the script ends, and rejects if it throws. */
  outcome: Promise<Outcome>;
}

/** Plays one script. Side requests, such as for a title, do not move it on. */
export function perform<Outcome>(begin: (first: ModelRequest) => Script<Outcome>): Performance<Outcome> {
  let model: Model = () => SIDE_ANSWER;
  const outcome = new Promise<Outcome>((resolve, reject) => {
    let script: Script<Outcome> | null = null;
    let awaitsResult = false;
    model = (request) => {
      if (request.tools.length === 0 || (awaitsResult && !lastResult(request))) return SIDE_ANSWER;
      try {
        script ??= begin(request);
        const step = script.next(request);
        awaitsResult = !step.done && Boolean(step.value.calls?.length);
        if (!step.done) return step.value;
        resolve(step.value);
      } catch (error) {
        reject(error);
      }
      return { text: 'Done.' };
    };
  });
  return { model, outcome };
}
