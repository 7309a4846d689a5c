export const APP_TITLES = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  opencode: 'OpenCode',
  'gemini-cli': 'Gemini CLI',
  pi: 'pi',
} as const;
export type AppName = keyof typeof APP_TITLES;
export const APP_NAMES = Object.keys(APP_TITLES) as [AppName, ...AppName[]];

export const EXPOSURES = ['upfront', 'search', 'code'] as const;
/** Whether a model is given the definitions at once, loads them by a search, or reads and calls them from a script. */
export type Exposure = (typeof EXPOSURES)[number];
