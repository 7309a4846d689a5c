import { forwardingGateway, type ModelFailure, type ModelTap } from '../../agents/gateway/forward.js';
import type { Gateway } from '../../agents/gateway/gateway.js';
import { costOf, hasPrice } from '../../agents/gateway/prices.js';
import type { Provider } from '../../agents/gateway/providers.js';
import { tokensOf } from '../../agents/gateway/request.js';
import type { Heard, ModelRequest } from '../../agents/gateway/wires/types.js';
import { AppError } from '../../base/errors.js';
import { sum } from '../../base/lists.js';
import { HttpError } from '../../base/loopback.js';
import { LOCAL_VARIABLES } from '../../base/variables.js';
import type { Usage } from '../store/attempt.js';
import type { Budget } from './budget.js';
import { type AttemptResources, UnsetVariable } from './resources.js';

/** A refusal that every later attempt of the same harness would meet too. */
export class AccountError extends AppError {}

export interface ModelConnectionOptions {
  label: string;
  provider: Provider;
  variables: Record<string, string>;
  budget: Budget;
  /** Whether a request that offers no tool is still part of the job. An app makes such requests for titles and the like. */
  isPlain: boolean;
  onRequest?(request: ModelRequest): void;
  onReply?(model: string, heard: Heard, usage: Usage | null, isMain: boolean): void;
  onLog(text: string): void;
  /** The attempt cannot go on. */
  onFatal(error: Error): void;
}

/** One attempt's way to a model, with the count of what it used. */
export class ModelConnection implements ModelTap {
  /** One for each reply, `null` where the API did not count. */
  readonly usages: (Usage | null)[] = [];
  model: string | null = null;
  /** For a busy API. */
  waitedMs = 0;
  /** The last failure, unless the model has answered since. */
  failure: Error | null = null;

  constructor(private readonly options: ModelConnectionOptions) {}

  async open(resources: AttemptResources): Promise<Gateway> {
    const { provider, variables, label } = this.options;
    const key = provider.keyVariable === null ? null : variables[provider.keyVariable]?.trim();
    if (key === undefined) throw new UnsetVariable(label, provider.keyVariable ?? '');
    if (key) resources.secrets.add(provider.keyVariable ?? '', key);
    const gateway = await forwardingGateway(provider, key, this);
    resources.defer(gateway.close);
    return gateway;
  }

  onRequest(request: ModelRequest): void {
    const { budget, provider, onRequest } = this.options;
    if (this.isMain(request)) this.model ??= request.model;
    if (budget.limit !== null && !hasPrice(request.model, provider.price))
      budget.halt(
        new AppError(
          `The price of ${request.model} is not known, so the budget cannot be kept.`,
          'Give the harness a price: { input, output }, in dollars for a million tokens.',
        ),
      );
    if (!budget.allowsRequest()) throw new HttpError(400, 'The run has stopped.');
    onRequest?.(request);
  }

  onReply(request: ModelRequest, heard: Heard): void {
    const { budget, provider, label, onReply } = this.options;
    const usage = heard.usage && {
      inputTokens: heard.usage.inputTokens,
      outputTokens: heard.usage.outputTokens,
      cost: costOf(request.model, heard.usage, provider.price),
    };
    this.usages.push(usage);
    if (this.isMain(request)) this.failure = null;
    onReply?.(request.model, heard, usage, this.isMain(request));
    if (usage?.cost != null) budget.spend(usage.cost);
    else if (budget.limit !== null)
      budget.halt(
        new AppError(
          `The API behind ${label} counts no tokens, so the budget cannot be kept.`,
          'Run it without --max-cost.',
        ),
      );
  }

  onFailure(request: ModelRequest, { cause, message }: ModelFailure): void {
    const { label, provider, onLog, onFatal } = this.options;
    onLog(`${request.model}: ${message}`);
    if (!this.isMain(request)) return;
    const text = `The model API refused ${label}: ${message.replace(/\.$/, '')}.`;
    const hadFailed = this.failure !== null;
    if (cause === 'account')
      this.failure = new AccountError(
        text,
        provider.keyVariable
          ? `Check the model's name, and ${provider.keyVariable} in the environment or ${LOCAL_VARIABLES}.`
          : "Check the model's name, its address and apiKeyEnv.",
      );
    else if (cause === 'content') this.failure = new Error(text);
    else
      this.failure = new AppError(
        text,
        cause === 'service'
          ? 'Try again with --resume, and a lower --concurrency.'
          : "Check the harness's model, baseUrl and api.",
      );
    // An app may recover from one failure, and would go on trying for minutes after a second.
    if (cause === 'account' || (hadFailed && cause === 'service')) onFatal(this.failure);
  }

  /** The API may bill a request that broke off. If it gave no count, the input is assumed. */
  onDropped(request: ModelRequest, usage: Heard['usage']): void {
    const cost = costOf(
      request.model,
      usage ?? { inputTokens: tokensOf(request), outputTokens: 0 },
      this.options.provider.price,
    );
    if (cost !== null) this.options.budget.spend(cost);
  }

  onRetry(status: string, milliseconds: number): void {
    this.waitedMs += milliseconds;
    this.options.onLog(`${status} from the model API; trying again in ${Math.round(milliseconds / 1000)} s`);
  }

  private isMain({ tools }: ModelRequest): boolean {
    return this.options.isPlain || tools.length > 0;
  }
}

/** `null` unless every request was counted. */
export function totalUsage(usages: (Usage | null)[]): Usage | null {
  const counted = usages.filter((usage) => usage !== null);
  if (counted.length === 0 || counted.length < usages.length) return null;
  return {
    inputTokens: sum(counted.map(({ inputTokens }) => inputTokens)),
    outputTokens: sum(counted.map(({ outputTokens }) => outputTokens)),
    cost: counted.some(({ cost }) => cost === null) ? null : sum(counted.map(({ cost }) => cost ?? 0)),
  };
}
