import type { Agent } from '../../agents/drivers/agent.js';
import { hasPrice, isFree } from '../../agents/gateway/prices.js';
import type { GivenPrice } from '../../agents/specs/harnesses.js';
import { UsageError } from '../../base/errors.js';
import { didYouMean, listOf, shellQuote } from '../../base/text.js';

const modelOf = (agent: Agent, version: string | null): string | undefined =>
  agent.expectedModel ? agent.expectedModel(version) : agent.model;

/** The model that an agent will ask for, if its price is not known. */
export function unpricedModel(agent: Agent, version: string | null = null): string | undefined {
  const model = modelOf(agent, version);
  return agent.provider && model && !hasPrice(model, agent.provider) ? model : undefined;
}

export const priceHint = (label: string): string =>
  `Add --price ${shellQuote(`${label}=IN,OUT`)}, in dollars for a million tokens of input and of output.`;

export const unknownPrice = (model: string, label: string): UsageError =>
  new UsageError(`The price of ${model} is not known, so the budget cannot be kept.`, priceHint(label));

export function applyPrices(agents: Agent[], prices: GivenPrice[] = []): void {
  const billed = agents.filter(({ provider }) => provider);
  const namesOf = (agent: Agent): string[] => [agent.label, agent.model ?? [], modelOf(agent, null) ?? []].flat();
  // A named price goes first, so that a general one finds only what is left.
  for (const { for: name, ...price } of prices.toSorted((a, b) => Number(!a.for) - Number(!b.for))) {
    const chosen = billed.filter((agent) => (name ? namesOf(agent).includes(name) : unpricedModel(agent)));
    const known = billed.flatMap(namesOf);
    if (name && chosen.length === 0)
      throw new UsageError(
        `--price names ${name}, which is no harness or model of this run.`,
        `${didYouMean(name, known)}It has ${
          listOf(
            billed.map(({ label }) => label),
            10,
          ) || 'no model'
        }.`,
      );
    for (const { provider } of chosen.length > 0 ? chosen : billed) if (provider) provider.price = price;
  }
}

/** What a plan should say of the cost of an agent. */
export function priceNote(agent: Agent): string | null {
  const { label, provider, kind } = agent;
  const model = unpricedModel(agent);
  if (model)
    return `The price of ${model}, which ${label} uses, is not known. Its cost is left out, and --max-cost refuses it. ${priceHint(label)}`;
  if (!provider) return kind === 'app' ? `${label} reaches its model past the gateway, so its cost is left out.` : null;
  if (!isFree(agent.model ?? '', provider)) return null;
  return provider.subscription
    ? `${label} runs on the subscription in ${provider.keyVariable}. It uses up that allowance, and is counted as free.`
    : `${label} is a local model, and is counted as free. If that address leads to a paid API, add --price.`;
}
