import { arrayOr, type JsonObject, objectOr } from '../../../base/json.js';
import { sseEvent } from '../../../base/loopback.js';
import { callPart, countOr, functionTool, lastWord, objectsIn, speakerOf, textPart } from './parts.js';
import type { Heard, Part, Speech, Wire } from './types.js';

function resultIn({ response, parts }: JsonObject): Part {
  const fields = objectOr(response);
  const [only, ...others] = Object.values(fields);
  // The API takes any object. One with a single text in it is that text.
  const text = typeof only === 'string' && others.length === 0 ? only : JSON.stringify(fields);
  return { type: 'result', id: null, text, media: arrayOr(parts).length, isError: 'error' in fields };
}

function partsIn({ parts }: JsonObject): Part[] {
  return objectsIn(parts)
    .filter(({ thought }) => thought !== true)
    .map(({ text, functionCall, functionResponse, inlineData, fileData }) => {
      if (functionCall) return callPart(null, objectOr(functionCall).name, objectOr(functionCall).args);
      if (functionResponse) return resultIn(objectOr(functionResponse));
      return inlineData || fileData ? { type: 'media' } : textPart(text);
    });
}

function responseOf({ id, model, text, calls, usage: { inputTokens, outputTokens } }: Speech): JsonObject {
  const parts = [
    ...(text ? [{ text }] : []),
    ...calls.map(({ tool, input }) => ({ functionCall: { name: tool.name, args: input } })),
  ];
  return {
    candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata: {
      promptTokenCount: inputTokens,
      candidatesTokenCount: outputTokens,
      totalTokenCount: inputTokens + outputTokens,
    },
    modelVersion: model,
    responseId: id,
  };
}

function hear(messages: JsonObject[]): Heard {
  const parts = messages.flatMap(({ candidates }) => partsIn(objectOr(objectsIn(candidates)[0]?.content)));
  const counts = messages.findLast(({ usageMetadata }) => usageMetadata)?.usageMetadata;
  const stop = lastWord(messages.map(({ candidates }) => objectsIn(candidates)[0]?.finishReason));
  if (!counts) return { parts, usage: null, stop };
  const count = (name: string): number => countOr(objectOr(counts)[`${name}TokenCount`]);
  const usage = {
    inputTokens: count('prompt') + count('toolUsePrompt'),
    outputTokens: count('candidates') + count('thoughts'),
    cacheReadTokens: count('cachedContent'),
  };
  return { parts, usage, stop };
}

/** The Gemini API, which names the model and asks for a stream in the path. */
export const gemini: Wire = {
  name: 'gemini',
  path: /\/models\/[^/]+:(streamG|g)enerateContent$/,
  counting: { path: /\/models\/[^/]+:countTokens$/, body: (tokens) => ({ totalTokens: tokens }) },
  parse(given, path) {
    const body = objectOr(given.generateContentRequest ?? given);
    return {
      model: path.replace(/^.*\/|:\w+$/g, ''),
      stream: path.endsWith(':streamGenerateContent'),
      messages: [
        { role: 'system', parts: partsIn(objectOr(body.systemInstruction)) },
        ...objectsIn(body.contents).map((content) => ({ role: speakerOf(content.role), parts: partsIn(content) })),
      ],
      tools: objectsIn(body.tools)
        .flatMap(({ functionDeclarations }) => objectsIn(functionDeclarations))
        .map((tool) => functionTool(tool, tool.parametersJsonSchema ?? tool.parameters)),
    };
  },
  body: responseOf,
  hear,
  events: (speech) => [sseEvent(JSON.stringify(responseOf(speech)))],
};
