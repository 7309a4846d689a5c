import { PROJECT_FILES } from './backends/project.js';
import type { Effects, Mode, Snapshot } from './types.js';

/** Where the grader keeps its latest results, as it says it will. */
const GRADER_FOLDER = '.mcp-assay/';

/** A snapshot of each back end, by its name. */
export type Snapshots = Record<string, Snapshot>;

/** No mode may alter what was seeded. Only write mode may add to a back end, and .git counts as one. */
export function effectsOf(mode: Mode, before: Snapshots, after: Snapshots): Effects {
  const effects: Effects = { changed: [], newRecords: [], newFiles: [] };
  for (const [backend, was] of Object.entries(before)) {
    const now = after[backend] ?? {};
    for (const [key, content] of Object.entries(was)) {
      if (!Object.hasOwn(now, key)) effects.changed.push(`${backend}, gone: ${key}`);
      else if (now[key] !== content) effects.changed.push(`${backend}, altered: ${key}`);
    }
    for (const key of Object.keys(now).filter((key) => !Object.hasOwn(was, key))) {
      const inProject = backend === PROJECT_FILES.name;
      if (inProject && key.startsWith(GRADER_FOLDER)) continue;
      if (inProject && !key.startsWith('.git/')) effects.newFiles.push(key);
      else effects[mode === 'write' ? 'newRecords' : 'changed'].push(`${backend}, added: ${key}`);
    }
  }
  return effects;
}
