import type { AppName } from '../specs/apps.js';
import { claudeCodeApp } from './claude-code.js';
import { codexApp } from './codex.js';
import { geminiCliApp } from './gemini-cli.js';
import type { AppHarness } from './harness.js';
import { opencodeApp } from './opencode.js';
import { piApp } from './pi.js';

export const APPS: Record<AppName, AppHarness> = {
  'claude-code': claudeCodeApp,
  codex: codexApp,
  opencode: opencodeApp,
  'gemini-cli': geminiCliApp,
  pi: piApp,
};
