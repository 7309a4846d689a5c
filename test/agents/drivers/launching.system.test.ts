import { expect, it, onTestFinished } from 'vitest';
import { launch } from '../../../src/agents/drivers/launch.js';
import { startGateway } from '../../../src/agents/gateway/gateway.js';
import { textsOf } from '../../../src/agents/gateway/request.js';
import { locate, parseChoice } from '../../../src/agents/install/locate.js';
import { inWorkspace } from '../../../src/agents/sandbox/workspace.js';

it.each([
  ['pi', '@ana asks for the notes'],
  ['opencode', 'Find the note "Tea"\nof May'],
  ['opencode', '42'],
])('gives %s the prompt %j as it is', async (app, prompt) => {
  const texts = [];
  const gateway = await startGateway((request) => {
    texts.push(...textsOf(request));
    return { text: 'Done.' };
  });
  onTestFinished(gateway.close);
  const copy = await locate(parseChoice(app, true));
  const setup = { gateway, servers: {}, prompt };
  const ending = await inWorkspace((workspace) => launch(copy, workspace, setup).ended);
  expect(ending).toMatchObject({ ok: true });
  expect(texts.map((text) => text.trim())).toContain(prompt);
});
