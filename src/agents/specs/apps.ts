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

/** The app that a finding's client names. A client is a title, to which a version may be added. */
export const appOfClient = (client: string): AppName | undefined =>
  APP_NAMES.find((app) => `${client} `.startsWith(`${APP_TITLES[app]} `));

/** What can become of a result on its way to the model, from best to worst. */
export const FATES = ['whole', 'truncated', 'spilled', 'refused', 'empty'] as const;
