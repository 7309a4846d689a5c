import { quote } from '../../../base/text.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import { isBuiltToFail } from '../../infer/replies/outcome.js';
import { appRule, callOf } from '../core/app-rule.js';

export const appCallRejected = appRule({
  id: 'app-call-rejected',
  severity: 'warning',
  summary: "An app refused to send a call that fits the tool's schema and that the server accepts.",
  fix: "Simplify the input schema where the app's answer points.",
  findIn: ({ stopped }, { evidence }) =>
    stopped
      .filter((call) => {
        const original = evidence.calls?.find((one) => one.arguments === call.arguments);
        return original && call.valid && !isBuiltToFail(original) && readReply(original.reply).status === 'ok';
      })
      .map((call) => ({
        tool: call.tool,
        evidence: quote(call.answer),
        says: (apps: string) => `never gets ${callOf(call)} from ${apps}.`,
      })),
});
