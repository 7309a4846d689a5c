import type { Report } from '../score/types.js';

export interface FileFormat {
  /** Completes "write …" in the help. */
  help: string;
  /** Late, so that a run reads only the formats that it writes. `file` stands for the server, and `folder` is the way here from the repository's root. */
  load(): Promise<(report: Report, file: string, folder: string) => string | Promise<string>>;
}

/** Each gives `lint`, `test` and `apps` a flag of its name, which takes the path to write. `codeQuality` gives `--code-quality`. */
export const FILE_FORMATS = {
  report: { help: 'the JSON report', load: async () => (await import('./json.js')).formatJson },
  markdown: { help: 'the report as Markdown', load: async () => (await import('./markdown.js')).formatMarkdown },
  junit: { help: 'the report as JUnit XML', load: async () => (await import('./junit.js')).formatJUnit },
  sarif: { help: 'the report as SARIF', load: async () => (await import('./sarif.js')).formatSarif },
  badge: { help: 'the grade as an SVG badge', load: async () => (await import('./badge.js')).formatBadge },
} satisfies Record<string, FileFormat>;

export type FormatName = keyof typeof FILE_FORMATS;
export const FORMAT_NAMES = Object.keys(FILE_FORMATS) as FormatName[];
export const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
