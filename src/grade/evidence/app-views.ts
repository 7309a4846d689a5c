import type { AppName, Exposure } from '../../agents/specs/apps.js';
import type { Json, JsonObject } from '../../base/json.js';
import type { Reply } from '../../mcp/protocol/types.js';

export const FATES = ['whole', 'truncated', 'spilled', 'refused', 'empty'] as const;
export type Fate = (typeof FATES)[number];
export const HALVES = ['text', 'structured', 'both', 'either'] as const;
/** `either`: the two halves are the same, and one copy arrived. */
export type Half = (typeof HALVES)[number];

/** What the proxy and the gateway saw of one app. It holds none of the app's own prompt. */
export interface AppView {
  app: AppName;
  version: string | null;
  model: string | null;
  /** Why the app could not be measured, or only in part. */
  problem: { message: string; cure: string; stderr: string[] } | null;
  /** `null` when no tool reached the model. */
  exposure: Exposure | null;
  /** The exposure that the app has with its own API and model, where that is known. */
  usualExposure: Exposure | null;
  upFrontTokens: number | null;
  /** What the server answered, if it refused the app's handshake or its request for the tools. */
  refusal: string | null;
  instructions: InstructionsView | null;
  /** `null` when the run did not get so far. */
  tools: ToolView[] | null;
  calls: CallView[];
}

/** In characters. */
export interface InstructionsView {
  sent: number;
  /** In the first request. */
  upFront: number;
  /** Once the model has looked the server up. */
  onLookUp: number;
}

export interface ToolView {
  name: string;
  /** As the server listed it to this app. */
  description: string;
  inputSchema: JsonObject;
  /** `null` when the tool is lost. Behind code there is no schema, and the description holds a declaration. */
  seen: { name: string; description: string; schema: Json } | null;
}

export interface CallView {
  /** The position in `calls` of the call that this one repeats. */
  call: number;
  /** `null` when the app did not send the call on. */
  reply: Reply | null;
  /** What the model was given for it. */
  got: { text: string; media: number; isError: boolean };
  /** Whether that text names a file which the app wrote. */
  namesFile: boolean;
}
