// The studio reaches a server as the terminal does: by the command that the last result was made with.
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { AppError, UsageError } from '../base/errors.js';
import { type JsonObject, objectOr, parseJson } from '../base/json.js';
import { builtFile } from '../base/package.js';
import { exitOf, startChild } from '../base/process/child.js';
import { MASK } from '../base/secrets/secrets.js';
import { shellLine } from '../base/text.js';
import type { Evidence } from '../grade/evidence/types.js';
import { testWords } from '../grade/score/commands.js';
import { needsDraft, type ProjectState } from '../project/project.js';
import type { Overview } from './types.js';

/** Leave to write may have been withdrawn since, so only the config can give it. Edits are graded, since the pages show them. */
function gradingWords(evidence: Evidence, project: ProjectState): string[] {
  const { options, source } = evidence;
  const words = needsDraft(evidence, project)
    ? [...source.words.filter((word) => word !== '--published'), '--draft']
    : source.words.filter((word) => word !== '--draft' || project.draft);
  if (!evidence.calls) return ['lint', ...words];
  return testWords({
    ...evidence,
    source: { ...source, words },
    options: options && { ...options, allowWrites: false, allow: [] },
  });
}

export const regradeOf = (evidence: Evidence, project: ProjectState): NonNullable<Overview['regrade']> => ({
  command: shellLine(['mcp-assay', ...gradingWords(evidence, project)]),
  callsTools: evidence.calls !== null,
  couldWrite: Boolean(evidence.options?.allowWrites || evidence.options?.allow.length),
});

/** Runs mcp-assay itself, one command at a time. */
export class Commands {
  private readonly closing = new AbortController();
  private isBusy = false;

  constructor(private readonly config: string | undefined) {}

  /** `shown` is the command that the user agreed to. */
  async grade(evidence: Evidence, project: ProjectState, shown: string): Promise<void> {
    if (shown !== regradeOf(evidence, project).command)
      throw new UsageError('The server has been graded in another way since you looked.', 'Look again.');
    const { problem } = await this.run(gradingWords(evidence, project));
    const { message, cure } = objectOr(problem);
    if (problem) throw new AppError(String(message), String(cure));
  }

  call({ source }: Evidence, tool: string, args: JsonObject): Promise<JsonObject> {
    return this.run(['call', ...source.words, `--tool=${tool}`, '--args', JSON.stringify(args)]);
  }

  close(): void {
    this.closing.abort();
  }

  /** Resolves to what it prints with `--json`. */
  private async run(words: string[]): Promise<JsonObject> {
    if (words.some((word) => word.includes(MASK)))
      throw new UsageError(
        `This holds ${MASK}, where a secret was left out.`,
        'Put the target into the config, or use the terminal.',
      );
    if (this.isBusy) throw new UsageError('The server is being used.', 'Wait for that to end.');
    const config = this.config === undefined ? [] : ['--config', resolve(this.config)];
    const child = startChild(process.execPath, [builtFile('cli.cjs'), ...words, ...config, '--json'], {
      stdio: ['ignore', 'pipe', 'pipe'],
      signal: this.closing.signal,
    });
    this.isBusy = true;
    const [stdout, stderr, { detail }] = await Promise.all([
      child.stdout ? text(child.stdout) : '',
      child.stderr ? text(child.stderr) : '',
      exitOf(child),
    ]).finally(() => {
      this.isBusy = false;
    });
    const printed = parseJson(stdout);
    if (printed === undefined) throw new AppError(stderr.trim().replace(/^error: /, '') || `mcp-assay ${detail}.`, '');
    return objectOr(printed);
  }
}
