import { writeAtomically } from '../../base/write.js';

/** For `--html`. `out` is a run that may lie outside the project's own. */
export async function writeHtml(flags: { html?: string; config?: string; out?: string }): Promise<void> {
  const { html, config, out } = flags;
  if (html) writeAtomically(html, await (await import('../../studio/snapshot.js')).studioHtml({ config, run: out }));
}
