// Whose fault it is when a model API gives no answer. An `AppError` is a failure of the set-up, and counts toward no rate.
import type { Provider } from '../../agents/gateway/providers.js';
import type { Cause, ModelFailure } from '../../agents/gateway/refusals.js';
import { tokensOf } from '../../agents/gateway/request.js';
import type { ModelRequest } from '../../agents/gateway/wires/types.js';
import { AppError } from '../../base/errors.js';
import { formatNumber } from '../../base/text.js';
import { LOCAL_VARIABLES } from '../../base/variables.js';

/** The smallest window among the usual hosted models. A server that overflows it is at fault itself. */
const USUAL_WINDOW = 128_000;
/** The smallest window that Ollama has had as its default. A shorter prompt fits, whatever is counted. */
const SMALLEST_WINDOW = 2048;
/** Tokenizers differ, and Ollama drops parts of a schema, but neither leaves less than this. */
const UNCUT_SHARE = 0.6;
const WIDEN_WINDOW =
  'Give the model a larger one: --ctx-size for llama.cpp, or OLLAMA_CONTEXT_LENGTH for Ollama. Or use a model that has one.';

/** A refusal that every later attempt of the same harness would meet too. */
export class AccountError extends AppError {}

function lastingCure(cause: Cause, { keyVariable, wire, baseUrl }: Provider): string | undefined {
  const key = keyVariable ? `${keyVariable} in the environment or ${LOCAL_VARIABLES}` : '--api-key-env';
  const api = wire === 'responses' ? ' If that address has no Responses API, add --api chat.' : '';
  const account = `Check the model's name, its address and ${key}.${api}`;
  const cures: Partial<Record<Cause, string>> = {
    account,
    'wrong-api': wire === 'chat' ? 'Add --api responses, or give the harness api: responses.' : account,
    'no-tools': 'Use a model that can call tools. Start llama.cpp with --jinja.',
    unreachable: `Check that a model is being served at ${new URL(baseUrl).origin}.`,
  };
  return cures[cause];
}

const CURES: Partial<Record<Cause, string>> = {
  service: 'Try again with --resume, and a lower --concurrency.',
  'no-images': 'Use a model that reads images.',
  'output-limit': "Raise the model's limit on output or its context window, and go on with --resume.",
  filter: "That was the provider's filter. Reword the job, or use another model.",
};

export function errorFor(
  { cause, message }: ModelFailure,
  request: ModelRequest,
  label: string,
  provider: Provider,
): Error {
  const said = message.replace(/\.$/, '');
  const text = `The model API gave ${label} no answer: ${said}.`;
  if (cause === 'window') {
    const tokens = tokensOf(request);
    const overflow = `The prompt of about ${formatNumber(tokens)} tokens does not fit the context window of ${request.model}: ${said}.`;
    return tokens < USUAL_WINDOW ? new AppError(overflow, WIDEN_WINDOW) : new Error(overflow);
  }
  if (cause === 'content' || cause === 'garbled') return new Error(text);
  const lasting = lastingCure(cause, provider);
  return lasting
    ? new AccountError(text, lasting)
    : new AppError(text, CURES[cause] ?? "Check the harness's model, --base-url and --api.");
}

/** Ollama cuts a prompt that does not fit, and only its count of tokens shows that. A paid API refuses instead. */
export function cutPromptError(request: ModelRequest, counted: number, { isLocal, price }: Provider): AppError | null {
  if (!isLocal || price?.input || counted === 0) return null;
  const sent = tokensOf(request);
  if (sent <= SMALLEST_WINDOW || counted >= sent * UNCUT_SHARE) return null;
  return new AppError(
    `The prompt of about ${formatNumber(sent)} tokens seems not to fit the context window of ${request.model}, which read only ${formatNumber(counted)}.`,
    WIDEN_WINDOW,
  );
}
