import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, jsonSchema, type LanguageModel, type ModelMessage, stepCountIs, type ToolSet } from 'ai';
import { AppError, messageOf } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { patientFetch } from '../../base/patient-fetch.js';
import type { Gateway } from '../gateway/gateway.js';
import type { WireName } from '../gateway/wires/types.js';

const MOST_STEPS = 40;

export interface ModelTool {
  description: string;
  schema: JsonObject;
  /** Throws to give the model an error. */
  run(input: JsonObject): Promise<string>;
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

/** A conversation with a model through the gateway. Each message resolves to the reply, after any calls of tools. */
export function talkTo(conversation: Conversation): (prompt: string) => Promise<string> {
  // The library would print its warnings on stdout, where a report may be going.
  Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });
  const { system, signal: abortSignal } = conversation;
  const model = clientFor(conversation);
  const tools: ToolSet = {};
  for (const [name, { description, schema, run }] of Object.entries(conversation.tools ?? {}))
    tools[name] = {
      description,
      inputSchema: jsonSchema<JsonObject>(schema),
      execute: run,
      ...(conversation.wire === 'responses' ? { strict: false } : {}),
    };
  const messages: ModelMessage[] = [];
  return async (content) => {
    messages.push({ role: 'user', content });
    // The gateway does the waiting and trying again.
    const { text, response, toolCalls, steps } = await generateText({
      model,
      system,
      messages,
      tools,
      abortSignal,
      maxRetries: 0,
      stopWhen: stepCountIs(MOST_STEPS),
    }).catch((error) => {
      throw new AppError(
        `${conversation.model} gave no answer: ${messageOf(error)}.`,
        'Check the name of the model, and its address.',
      );
    });
    // What a model says beside a call is no answer yet.
    if (toolCalls.length > 0) throw new Error(`The model was still calling tools after ${steps.length} steps.`);
    messages.push(...response.messages);
    return text;
  };
}
