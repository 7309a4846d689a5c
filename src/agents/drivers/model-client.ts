import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, jsonSchema, type LanguageModel, type ModelMessage, type ToolResultPart, type ToolSet } from 'ai';
import { AppError, messageOf } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { patientFetch } from '../../base/patient-fetch.js';
import type { Gateway } from '../gateway/gateway.js';
import { causeOf } from '../gateway/refusals.js';
import type { WireName } from '../gateway/wires/types.js';

const MOST_STEPS = 40;
/** Anthropic caches only up to a mark. The other APIs ignore it, and cache by themselves. */
const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };
const IMAGE_LEFT_OUT = '[The result has an image, which this model cannot read.]';

export interface ToolOutput {
  text: string;
  /** In base64. */
  images: { data: string; mediaType: string }[];
}

export interface ModelTool {
  description: string;
  schema: JsonObject;
  /** Throws to give the model an error. */
  run(input: JsonObject): Promise<ToolOutput>;
}

export interface Conversation {
  gateway: Gateway;
  wire: WireName;
  model: string;
  system?: string;
  tools?: Record<string, ModelTool>;
  signal: AbortSignal;
}

function clientFor({ gateway: { url, key: apiKey }, wire, model }: Conversation): LanguageModel {
  const settings = { baseURL: `${url}/v1`, apiKey, fetch: patientFetch };
  if (wire === 'anthropic') return createAnthropic(settings)(model);
  if (wire === 'gemini') return createGoogleGenerativeAI({ ...settings, baseURL: `${url}/v1beta` })(model);
  return wire === 'responses'
    ? createOpenAI(settings)(model)
    : createOpenAICompatible({ ...settings, name: 'model' })(model);
}

/** Chat Completions has no room for an image in a result, so there each is handed to `onImage`. */
function toolSetOf(
  { tools = {}, wire }: Conversation,
  onImage: (image: ToolOutput['images'][number]) => void,
): ToolSet {
  const entries = Object.entries(tools).map(
    ([name, { description, schema, run }], index, all): [string, ToolSet[string]] => [
      name,
      {
        description,
        inputSchema: jsonSchema<JsonObject>(schema),
        async execute(input: JsonObject) {
          const output = await run(input);
          if (wire === 'chat') output.images.splice(0).forEach(onImage);
          return output;
        },
        toModelOutput({ output: { text, images } }: { output: ToolOutput }): ToolResultPart['output'] {
          const media = images.map((image) => ({ type: 'image-data' as const, ...image }));
          return media.length > 0
            ? { type: 'content', value: [{ type: 'text', text }, ...media] }
            : { type: 'text', value: text };
        },
        ...(wire === 'responses' && { strict: false }),
        ...(index === all.length - 1 && { providerOptions: CACHED }),
      },
    ],
  );
  return Object.fromEntries(entries);
}

/** A conversation with a model through the gateway. Each message resolves to the reply, after any calls of tools. */
export function talkTo(conversation: Conversation): (prompt: string) => Promise<string> {
  // The library would print its warnings on stdout, where a report may be going.
  Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });
  const { system, signal: abortSignal } = conversation;
  const model = clientFor(conversation);
  const images: ToolOutput['images'] = [];
  const tools = toolSetOf(conversation, (image) => void images.push(image));
  const messages: ModelMessage[] = [];
  const ask = () =>
    generateText({
      model,
      system,
      // A mark costs a quarter more, which a conversation with no second step would not earn back.
      messages: conversation.tools
        ? messages.with(-1, { ...(messages.at(-1) as ModelMessage), providerOptions: CACHED })
        : messages,
      tools,
      abortSignal,
      // The gateway does the waiting and trying again.
      maxRetries: 0,
      providerOptions: { openai: { store: false } },
    });
  const step = async (): ReturnType<typeof ask> => {
    if (images.length === 0) return ask();
    const content = images.splice(0).map(({ data, mediaType }) => ({ type: 'image' as const, image: data, mediaType }));
    messages.push({ role: 'user', content });
    return ask().catch((error) => {
      if (causeOf(400, messageOf(error)) !== 'no-images') throw error;
      messages.splice(-1, 1, { role: 'user', content: IMAGE_LEFT_OUT });
      return ask();
    });
  };
  return async (content) => {
    messages.push({ role: 'user', content });
    for (let steps = 0; steps < MOST_STEPS; steps++) {
      const { text, response, toolCalls } = await step().catch((error) => {
        throw new AppError(
          `${conversation.model} gave no answer: ${messageOf(error)}.`,
          'Check the name of the model, and its address.',
        );
      });
      messages.push(...response.messages);
      // What a model says beside a call is no answer yet.
      if (toolCalls.length === 0) return text;
    }
    throw new Error(`The model was still calling tools after ${MOST_STEPS} steps.`);
  };
}
