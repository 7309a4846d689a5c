import type { JsonObject } from '../base/json.js';
import { bold, dim, type FormatOptions, Page } from '../base/output/page.js';
import { formatNumber } from '../base/text.js';
import type { AppView, CallView, Fate, ToolView } from '../grade/evidence/app-views.js';
import type { Evidence } from '../grade/evidence/types.js';
import { writeProblem } from '../grade/formats/problem.js';
import { requireTool } from '../grade/formats/tool.js';
import { titleAmong } from '../grade/infer/apps/app-results.js';
import { deliveryOf } from '../grade/infer/apps/result-fate.js';
import { toolsOf } from '../mcp/protocol/tool.js';

/** All that each app's model got of one tool. */
export interface Shown {
  format: 1;
  tool: string;
  apps: ShownInApp[];
}

export interface ShownInApp extends Pick<AppView, 'app' | 'version' | 'model' | 'problem'> {
  /** `null` when the tool is lost, or the app failed. */
  definition: ToolView['seen'];
  /** The fate is `null` for a call that the app did not send on. */
  calls: { arguments: JsonObject; fate: Fate | null; got: CallView['got'] }[];
}

const SHOWN_CHARS = 2000;

export function shownOf(evidence: Evidence, tool: string): Shown {
  requireTool(toolsOf(evidence.listing), tool);
  const apps = (evidence.apps ?? []).map(({ app, version, model, problem, tools, calls }) => ({
    app,
    version,
    model,
    problem,
    definition: tools?.find(({ name, seen }) => name === tool && seen)?.seen ?? null,
    calls: calls.flatMap((view) => {
      const call = evidence.calls?.[view.call];
      if (call?.tool !== tool) return [];
      return { arguments: call.arguments, fate: view.reply && deliveryOf(view, view.reply).fate, got: view.got };
    }),
  }));
  return { format: 1, tool, apps };
}

function writeText(page: Page, text: string, verbose: boolean): void {
  const write = (part: string): void => {
    for (const line of part.split('\n')) page.line(dim('  | '), line);
  };
  const hidden = verbose ? 0 : text.length - SHOWN_CHARS;
  write(hidden > 0 ? text.slice(0, SHOWN_CHARS / 2) : text);
  if (hidden <= 0) return;
  page.line(dim(`  (the model also got the ${formatNumber(hidden)} characters here, which --verbose prints)`));
  write(text.slice(-SHOWN_CHARS / 2));
}

export function formatShown({ tool, apps }: Shown, options: FormatOptions = {}): string {
  const page = new Page(options);
  const verbose = options.verbose ?? false;
  for (const app of apps) {
    const { definition, problem } = app;
    page.gap();
    page.line(bold(titleAmong(app, apps)), dim(`  ${[app.version, app.model].filter(Boolean).join(', ')}`));
    if (problem) writeProblem(page, problem);
    else if (!definition) page.line({ text: `${tool} is lost: the model never sees it.`, style: 'red' });
    if (!definition) continue;
    page.line({ text: definition.name, style: 'cyan' });
    writeText(page, definition.description, verbose);
    if (definition.schema !== null) writeText(page, JSON.stringify(definition.schema), verbose);
    for (const { arguments: args, fate, got } of app.calls) {
      const notes = [
        fate ?? 'stopped by the app',
        got.isError && 'flagged as an error',
        got.media > 0 && `${got.media} as media`,
      ];
      page.line({ text: JSON.stringify(args), style: 'cyan' }, dim(`  ${notes.filter(Boolean).join(', ')}`));
      writeText(page, got.text, verbose);
    }
  }
  return page.toString();
}
