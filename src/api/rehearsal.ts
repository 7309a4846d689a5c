import { definitionTokens, modelFacingTokens } from '../evidence/tokens.js';
import { inputNodes, toolOf, toolsOf } from '../evidence/tool.js';
import { classify } from '../evidence/tool-class.js';
import type { Call, Listing } from '../evidence/types.js';
import { evidenceOfListing } from '../evidence/uncalled.js';
import { draftArguments } from '../gather/arguments.js';
import { sourcesFor } from '../gather/call-plan.js';
import { factsIn } from '../gather/facts.js';
import { edgeCases, invalidCases } from '../gather/variations.js';
import { formatReport } from '../report/terminal.js';
import { findSchemaFault } from '../schema/validity.js';
import { judge } from '../score/judge.js';

const schema = {
  type: 'object',
  properties: { id: { type: 'string', description: 'The ID of the cafe.' }, query: { type: 'string' } },
  required: ['id', 'query'],
};
const TOOLS = ['get_cafe', 'delete_cafe'].map((name) => ({
  name,
  description: 'Works on one cafe, by its ID. Returns the whole record.',
  inputSchema: schema,
  outputSchema: schema,
  annotations: { readOnlyHint: name === 'get_cafe' },
}));

/** Works out what is cached of each tool, so that judging finds it ready. */
export function workAhead(listing: Listing): void {
  for (const tool of toolsOf(listing)) {
    definitionTokens(tool);
    modelFacingTokens(tool);
    classify(tool);
    inputNodes(tool);
    findSchemaFault(tool.inputSchema, '2020-12');
  }
}

let rehearsed = false;

/**
 * Plans and judges a few made-up calls, and throws the result away. Most of a first judgement goes on compiling code
 * and patterns, and this moves that cost into the wait for the server to start.
 */
export function rehearse(): void {
  if (rehearsed) return;
  rehearsed = true;
  const tool = toolOf(TOOLS[0] ?? null);
  const base = draftArguments(tool, sourcesFor([tool]));
  const calls = [...edgeCases(tool, base), ...invalidCases(tool, base, false)].map(
    ({ purpose, draft, varied }): Call => {
      const text = draft.valid ? JSON.stringify(draft.arguments) : 'id is required';
      const result = {
        content: [{ type: 'text', text }],
        isError: !draft.valid,
        ...(draft.valid ? { structuredContent: draft.arguments } : {}),
      };
      return {
        ...draft,
        tool: tool.name,
        purpose,
        varied,
        reply: { kind: 'result', result },
        milliseconds: 0,
        leaks: [],
      };
    },
  );
  for (const call of calls) factsIn(call, tool);
  const listing = { protocolVersion: null, serverInfo: null, capabilities: null, instructions: null, tools: TOOLS };
  const evidence = { ...evidenceOfListing(listing, []), calls };
  // A pattern is interpreted on its first use, and compiled on its second.
  for (const pass of [evidence, structuredClone(evidence)]) formatReport(judge(pass));
}
