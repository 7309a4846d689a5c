// What a run leaves behind apart from its marked records.

import { statSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { excerpt } from '../../../base/text.js';
import { filesUnder } from '../../../base/walk.js';
import { GENERATED_FOLDERS } from '../../../lexicon/files.js';
import { makesRecords } from '../../../mcp/effects/tool-class.js';
import { isListTool, subjectOf } from '../../../mcp/effects/verbs.js';
import { readReply, withoutClocks } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call, LeftBehind } from '../../evidence/types.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { recordsIn } from '../../infer/replies/records.js';
import type { WorkingFolder } from '../values/working-folder.js';
import type { Caller } from './caller.js';

const MAX_FILES = 200;
/** The clock of a file system is coarser than ours. */
const CLOCK_SLACK_MS = 2000;

/** Notes the files around a local server, and returns the means to find those that its tools add. */
export function watchFiles(folder: WorkingFolder | null): (calls: Call[]) => LeftBehind[] {
  const list = (): string[] => filesUnder(folder?.roots ?? [], (name) => !GENERATED_FOLDERS.has(name));
  const [before, since] = [new Set(list()), Date.now() - CLOCK_SLACK_MS];
  const isNew = (path: string): boolean =>
    !before.has(path) && (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= since;
  return (calls) =>
    list()
      .filter(isNew)
      .slice(0, MAX_FILES)
      .flatMap((path): LeftBehind[] => {
        // Other programs make files too, so one counts only if a call speaks of it.
        const name = basename(path);
        const stem = /assay[\da-f]{6}-\d+/.exec(name)?.[0] ?? name;
        const call = calls.find(
          (one) => readReply(one.reply).text.includes(name) || JSON.stringify(one.arguments).includes(stem),
        );
        const near = relative(folder?.path ?? '', path);
        return call ? [{ tool: call.tool, key: near.startsWith('..') ? path : near, kind: 'file' }] : [];
      });
}

/** Things that a creator has added to a list without a mark on them, as a browser's tabs are. */
export async function unmarkedRecords(
  writers: Tool[],
  readers: Tool[],
  caller: Caller,
  marker: string,
): Promise<LeftBehind[]> {
  const left: LeftBehind[] = [];
  for (const creator of writers.filter(makesRecords)) {
    const tool = readers.find((one) => isListTool(one) && subjectOf(one) === subjectOf(creator));
    const first = caller.calls.find(
      (call) => call.tool === tool?.name && call.purpose === 'default' && succeeded(call),
    );
    const isUnmarked = caller.calls.some(
      (call) => call.tool === creator.name && !JSON.stringify(call.arguments).includes(marker),
    );
    const last =
      tool && first && isUnmarked && (await caller.call({ tool, purpose: 'probe', draft: first, repeatable: true }));
    if (!first || !last || first.whole || !succeeded(last)) continue;
    const [before = [], after = []] = [first, last].map((call) => recordsIn(call).rows.map(({ text }) => text));
    const known = new Set(before.map(withoutClocks));
    const added = after.filter((text) => !known.has(withoutClocks(text)));
    // A row that has only changed is no new one.
    const fresh = after.length > before.length ? added.slice(before.length - after.length) : [];
    left.push(
      ...fresh
        .filter((text) => !text.includes(marker))
        .map((text) => ({ tool: creator.name, key: excerpt(caller.connection.secrets.mask(text), 60) })),
    );
  }
  return left;
}
