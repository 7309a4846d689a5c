import { quote } from '../../../base/text.js';
import { defineRule, liveServer } from '../core/rule.js';

export const stdoutNoise = defineRule({
  id: 'stdout-noise',
  severity: 'error',
  needs: 'protocol',
  part: 'definitions',
  summary: 'A stdio server wrote something other than an MCP message to stdout, which the specification forbids.',
  fix: 'Log to stderr. In Node that is console.error, and in Python print(…, file=sys.stderr). With npm run, add --silent.',
  clients: ['apps that parse stdout strictly'],
  check: liveServer(({ strayOutput }) =>
    strayOutput.map((line) => ({
      path: 'stdout',
      message: `The server wrote ${quote(line, 80)} to stdout, where only MCP messages may go.`,
      evidence: quote(line),
    })),
  ),
});
