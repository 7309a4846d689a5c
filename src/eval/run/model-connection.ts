import { accessTo, variablesOf } from '../../agents/gateway/credentials.js';
import { forwardingGateway, type ModelTap } from '../../agents/gateway/forward.js';
import type { Gateway } from '../../agents/gateway/gateway.js';
import { costOf, hasPrice, isFree } from '../../agents/gateway/prices.js';
import type { Provider } from '../../agents/gateway/providers.js';
import type { ModelFailure } from '../../agents/gateway/refusals.js';
import { tokensOf } from '../../agents/gateway/request.js';
import type { Heard, HeardUsage, ModelRequest } from '../../agents/gateway/wires/types.js';
import { AppError, AssayError, messageOf } from '../../base/errors.js';
import { sum } from '../../base/lists.js';
import { HttpError } from '../../base/loopback.js';
import { unknownPrice } from '../plan/prices.js';
import type { Usage } from '../store/attempt.js';
import type { Budget } from './budget.js';
import { AccountError, cutPromptError, errorFor } from './model-failures.js';
import { type AttemptResources, UnsetVariable } from './resources.js';

/** In a row, with those that the gateway waited out. */
const MOST_OUTAGES = 7;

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
  /** Of the requests that gave no reply, where the API counted them. */
  readonly dropped: Usage[] = [];
  model: string | null = null;
  /** Of the first request, without the user's words. */
  upFrontTokens: number | undefined;
  /** For a busy API. */
  waitedMs = 0;
  /** The last failure, unless the model has answered since. */
  failure: Error | null = null;
  /** Set once a local model has read only a part of a prompt. */
  cutPrompt: AppError | null = null;
  private outages = 0;

  constructor(private readonly options: ModelConnectionOptions) {}

  async open(resources: AttemptResources): Promise<Gateway> {
    const { provider, variables, label } = this.options;
    const unset = variablesOf(provider).find((name) => variables[name] === undefined);
    if (unset) throw new UnsetVariable(label, unset);
    const access = await accessTo(provider, variables).catch((error) => {
      throw error instanceof AssayError
        ? new AccountError(error.message, error.cure)
        : new AppError(`${label} could not log in: ${messageOf(error)}.`, 'Check the network.');
    });
    for (const secret of access.secrets) resources.secrets.add(`the key of ${label}`, secret);
    const gateway = await forwardingGateway(access, this);
    resources.defer(gateway.close);
    return gateway;
  }

  onRequest(request: ModelRequest): void {
    const { budget, provider, label, onRequest } = this.options;
    if (this.isMain(request)) this.model ??= request.model;
    if (this.options.isPlain)
      this.upFrontTokens ??= tokensOf({
        ...request,
        messages: request.messages.filter(({ role }) => role === 'system'),
      });
    if (budget.limit !== null && !hasPrice(request.model, provider)) budget.halt(unknownPrice(request.model, label));
    if (!budget.allowsRequest()) throw new HttpError(400, 'The run has stopped.');
    onRequest?.(request);
  }

  onReply(request: ModelRequest, heard: Heard): void {
    const { budget, provider, label, onReply } = this.options;
    const usage = heard.usage && this.priced(request, heard.usage);
    this.usages.push(usage);
    const isMain = this.isMain(request);
    if (isMain) [this.failure, this.outages] = [null, 0];
    if (usage && isMain) this.cutPrompt ??= cutPromptError(request, usage.inputTokens, provider);
    onReply?.(request.model, heard, usage, isMain);
    if (usage?.cost != null) budget.spend(usage.cost);
    else if (budget.limit !== null && !isFree(request.model, provider))
      budget.halt(
        new AppError(
          `The API behind ${label} counts no tokens, so the budget cannot be kept.`,
          'Run it without --max-cost.',
        ),
      );
  }

  onFailure(request: ModelRequest, failure: ModelFailure): void {
    const { label, provider, onLog, onFatal } = this.options;
    onLog(`${request.model}: ${failure.message}`);
    if (!this.isMain(request)) return;
    this.failure = errorFor(failure, request, label, provider);
    // An app asks again by itself when a stream breaks, and some would go on for many minutes.
    if (failure.cause === 'service') this.outages++;
    if (this.failure instanceof AccountError || (failure.cause === 'service' && this.outages > MOST_OUTAGES))
      onFatal(this.failure);
  }

  /** The API may bill a request that broke off. If it gave no count, the input is assumed. */
  onDropped(request: ModelRequest, counted: Heard['usage']): void {
    const usage = this.priced(request, counted ?? { inputTokens: tokensOf(request), outputTokens: 0 });
    if (counted) this.dropped.push(usage);
    if (usage.cost !== null) this.options.budget.spend(usage.cost);
  }

  onRetry(status: string, milliseconds: number): void {
    this.waitedMs += milliseconds;
    this.outages++;
    this.options.onLog(`${status} from the model API; trying again in ${Math.round(milliseconds / 1000)} s`);
  }

  /** All that was billed. */
  get usage(): Usage | null {
    return totalUsage([...this.usages, ...this.dropped]);
  }

  private priced({ model }: ModelRequest, usage: HeardUsage): Usage {
    const { inputTokens, outputTokens } = usage;
    return { inputTokens, outputTokens, cost: costOf(model, usage, this.options.provider) };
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
