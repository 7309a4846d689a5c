import { arrayOr, type Json, type JsonObject, objectOr, stringOr } from '../../../base/json.js';
import { escapeRegExp } from '../../../base/text.js';
import { toolOf } from '../../../mcp/protocol/tool.js';
import type { Listing } from '../../../mcp/protocol/types.js';
import { type Fact, factsOfData } from '../../infer/replies/facts.js';
import type { Caller } from './caller.js';

const MAX_COMPLETIONS = 8;
const MAX_URI = 300;
const VARIABLE = /\{\W?(\w+)[^}]*\}/g;

const factsOf = (data: Json, from: string): Fact[] =>
  factsOfData(data, toolOf({ name: 'list_resources' })).map((fact) => ({ ...fact, exact: false, from }));

/** The values that the variables of a template have in one address. */
function variablesIn(uri: string, template: string): JsonObject[] {
  const parts = template.split(VARIABLE);
  const pattern = parts.map((part, at) => (at % 2 === 0 ? escapeRegExp(part) : '([^/?#]+)')).join('');
  const [, ...values] = (parts.length <= 7 && uri.length < MAX_URI && new RegExp(`^${pattern}$`).exec(uri)) || [];
  return values.length === 0 ? [] : [Object.fromEntries(values.map((value, at) => [parts[at * 2 + 1], value]))];
}

/** The values that a server names outside its tools: in its resources, and in what it offers to complete. */
export async function resourceFacts(caller: Caller, listing: Listing): Promise<Fact[]> {
  const capabilities = objectOr(listing.capabilities);
  const [resources, prompts] = [arrayOr(listing.resources).map(objectOr), arrayOr(listing.prompts).map(objectOr)];
  const templates = arrayOr(listing.resourceTemplates).map((one) => stringOr(objectOr(one).uriTemplate, ''));
  const named = resources
    .slice(0, 100)
    .flatMap(({ uri, name }) => [
      { uri, name },
      ...templates.slice(0, 20).flatMap((template) => variablesIn(stringOr(uri, ''), template)),
    ]);
  const facts = factsOf(named, 'resources/list');

  const questions = [
    ...templates.flatMap((uri) =>
      [...uri.matchAll(VARIABLE)].map(([, name]) => ({ ref: { type: 'ref/resource', uri }, name })),
    ),
    ...prompts.flatMap((prompt) =>
      arrayOr(prompt.arguments).map((one) => ({
        ref: { type: 'ref/prompt', name: prompt.name },
        name: objectOr(one).name,
      })),
    ),
  ];
  for (const { ref, name } of capabilities.completions ? questions.slice(0, MAX_COMPLETIONS) : []) {
    const result = await caller.ask('completion/complete', { ref, argument: { name, value: '' } });
    if (!result) break;
    const values = arrayOr(objectOr(result.completion).values).map((value) => ({ [String(name)]: value }));
    facts.push(...factsOf(values, 'completion/complete'));
  }
  return facts;
}
