import { anthropic } from './anthropic.js';
import { chat } from './chat.js';
import { gemini } from './gemini.js';
import { responses } from './responses.js';
import type { Wire, WireName } from './types.js';

export const WIRES: Record<WireName, Wire> = { anthropic, responses, chat, gemini };
