export interface Budgets {
  /** Tokens of all names, descriptions and input schemas. */
  listingTokens: number;
  /** The same, for one tool. */
  toolTokens: number;
  /** Tools on a server whose definitions are all sent up front. */
  toolCount: number;
  descriptionChars: number;
  instructionChars: number;
  /** Tokens of one result. */
  responseTokens: number;
  /** The share of read tools whose text may repeat their structured content. */
  duplicatePayload: number;
  /** Tokens of one error. */
  errorTokens: number;
  /** The least share of errors that must say what to do next. */
  errorGuidance: number;
  /** The least share of annotated tools whose annotations must hold. */
  annotationAccuracy: number;
  /** The share of a feed that may be the agent's own calls. */
  selfNoise: number;
}

export const DEFAULT_BUDGETS: Readonly<Budgets> = {
  listingTokens: 10_000,
  toolTokens: 1000,
  toolCount: 40,
  descriptionChars: 1024,
  instructionChars: 2048,
  responseTokens: 5000,
  // The specification recommends the text copy, so it is a cost to know and no fault.
  duplicatePayload: 1,
  errorTokens: 500,
  errorGuidance: 1,
  annotationAccuracy: 1,
  selfNoise: 0,
};

export const PROFILES = ['gemini', 'claude-directory', 'chatgpt'] as const;
export type Profile = (typeof PROFILES)[number];
export const LISTING_MODES = ['upfront', 'search'] as const;

export interface Settings {
  budgets: Budgets;
  /** Model APIs and directories whose stricter rules count as warnings. */
  profiles: Profile[];
  /** Whether the apps in use send every definition up front, or let the model search for tools. */
  listingMode: (typeof LISTING_MODES)[number];
}
