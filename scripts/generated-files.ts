import { cliReference } from './reference/cli.js';
import { reportSchema } from './reference/report-schema.js';
import { rulesReference } from './reference/rules.js';

/** The files that are written from the code, by path. A test holds them up to date. */
export function generatedFiles(): Record<string, string> {
  return {
    'docs/cli.md': cliReference(),
    'docs/rules.md': rulesReference(),
    'schemas/report.schema.json': `${JSON.stringify(reportSchema(), null, 2)}\n`,
  };
}
