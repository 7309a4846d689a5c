/** Something that is installed once, at a pinned version, into a folder of its own in the cache. */
export interface Package {
  /** Names the folder, so it holds every pinned version. */
  id: string;
  /** Programs that must be on PATH, to install it or to run it. */
  needs: string[];
  /** Where its programs are, within the folder. */
  bin: string;
  install(folder: string): Promise<void>;
}

/** The name of each record, with its content or a digest of it. */
export type Snapshot = Record<string, string>;

export type Stop = () => Promise<void>;

/** Data for a server to answer from. Its methods run in the sandbox, and its files belong in `dataFolder(name)`. */
export interface Backend {
  name: string;
  packages: Package[];
  /** Fills the folder and leaves nothing running. It is called once, and each run gets a copy of the folder. */
  seed?(): Promise<void>;
  /** Resolves once the back end answers. Each run has its own loopback, so ports can be fixed. */
  start?(): Promise<Stop>;
  /** Called while it runs. It must leave out whatever changes by itself. */
  snapshot(): Promise<Snapshot>;
}

export interface FieldServer {
  /** Also the name of its file of labels. */
  name: string;
  /** Their programs come first on the server's PATH, in this order. */
  packages: Package[];
  /** Other programs that must be on PATH. */
  needs?: string[];
  /** Besides the git project, which every server gets as its working folder. */
  backends?: Backend[];
  /** It speaks to a hosted service, which the sandbox cannot reach. */
  lacksBackend?: boolean;
  /** Adds to the project or to HOME in the sandbox, after the back ends start and before the first snapshot. */
  setUp?(): void | Promise<void>;
  /** The step of a tests file that its author would start with. The part `set-up` grades it after that. */
  firstStep?: { tool: string; arguments: object };
  command: string[];
  env?: Record<string, string>;
}

/** The flags that `test` gets in each mode. */
export const MODES = {
  plain: [],
  write: ['--probes', '--allow-writes'],
  probes: ['--probes'],
  'set-up': [],
} satisfies Record<string, string[]>;
export type Mode = keyof typeof MODES;

/** Other text for an installed file. Only one sandbox sees it, and the install stays as it is. */
export interface Patch {
  file: string;
  text: string;
}

export interface GradeJob {
  kind: 'grade';
  server: string;
  mode: Mode;
  seeds: string;
  out: string;
  /** The path of a report to compare with. */
  baseline?: string;
}

/** What the sandbox is asked to do. */
export type Job = { kind: 'seed'; backend: string; out: string } | GradeJob;

/** What a run did to the data. */
export interface Effects {
  /** Records and files that the mode should have left as they were. */
  changed: string[];
  /** Records that write mode added to a back end, which it may. */
  newRecords: string[];
  newFiles: string[];
}

/** Saved as run.json, and last, so a run that was cut short has none. */
export interface RunRecord extends Effects {
  exitCode: number | null;
  seconds: number;
}

export type ToolState = 'proved' | 'failed' | 'unproved' | 'held';

export interface Finding {
  rule: string;
  key: string;
  severity: 'error' | 'warning' | 'note';
  message: string;
  places: { tool: string | null; message: string; evidence: string }[];
}

/** The part of a report that is read here. It is not the product's type, since any release may have written it. */
export interface Report {
  grade: string | null;
  tools: { name: string; state?: ToolState | null }[];
  findings: Finding[];
  baseline?: { added: Pick<Finding, 'severity'>[]; lost?: unknown[] } | null;
}
