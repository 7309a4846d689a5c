import { UsageError } from '../base/errors.js';
import { ownValue } from '../base/json.js';
import { memoize } from '../base/lists.js';
import { didYouMean } from '../base/text.js';
import { withoutCalls } from '../grade/evidence/builders.js';
import type { Evidence } from '../grade/evidence/types.js';
import { type JudgeOptions, reportOf } from '../grade/score/judge.js';
import type { Finding, Report } from '../grade/score/types.js';
import { applyOverrides, isForAnother, serverNameOf } from '../mcp/overlay/apply.js';
import type { Overrides, Stale } from '../mcp/overlay/types.js';
import type { Listing } from '../mcp/protocol/types.js';
import { draftOf, OVERRIDES_FILE, publishedOf, readOverridesFile, updateOverridesFile } from './file.js';
import { FIXES } from './fixes.js';
import { followIgnores } from './follow-ignores.js';
import type { Changes, OverridesFile } from './schemas.js';
import { isEmpty, isSame, noOverrides, overridesDigest, servedListing, stage } from './stage.js';
import { changesFrom, type Question, type Remedy, remedyFor } from './suggest.js';

/** Scoring a fix grades every tool again, so this bounds the tools graded for one list of suggestions. */
const SCORED_TOOLS = 2000;

/** How a listing scores by its definitions alone. */
export interface ScoreSummary extends Pick<Report, 'grade' | 'score' | 'quality'> {
  /** Of all names, descriptions and input schemas. */
  tokens: number | null;
}

export interface Suggestion extends Pick<Finding, 'key' | 'severity' | 'message' | 'tools'> {
  does: string;
  /** Whether `acceptAll` takes it. */
  mechanical: boolean;
  /** Empty for a fix that needs no words. */
  questions: Question[];
  /** With this fix alone. `null` where it needs words, and for all but the first few on a large server. */
  after: ScoreSummary | null;
}

/** What `fix --json` prints. */
export interface FixReport {
  format: 1;
  server: Report['server'];
  original: ScoreSummary;
  /** Equal to `original` when nothing is staged or published. */
  draft: ScoreSummary;
  /** Whether the draft differs from what is published. */
  unpublished: boolean;
  stale: Stale[];
  suggestions: Suggestion[];
  /** The keys of findings that only the server's source can fix. */
  beyondReach: string[];
}

export const scoreSummaryOf = ({ grade, score, quality, metrics }: Report): ScoreSummary => ({
  grade,
  score,
  quality,
  tokens: metrics.modelTokens,
});

export interface WorkbenchOptions extends JudgeOptions {
  /** Take over overrides that were written when the server had another name. */
  adopt?: boolean;
  /** Masks the target's secrets. An edit that holds one is refused, since the file is meant to be committed. */
  mask?: <T>(value: T) => T;
}

/** One server's own listing, and the overrides that are being written for it. Only `save` writes anything. */
export class Workbench {
  readonly original: Listing;
  /** @internal */
  draft: Overrides;
  /** @internal */
  readonly file: OverridesFile;
  private readonly reportsOf = memoize((_listing: Listing) => new WeakMap<object, Report>());

  /** @internal */
  constructor(
    private readonly evidence: Evidence,
    file: OverridesFile,
    readonly path: string,
    private readonly options: WorkbenchOptions,
  ) {
    this.file = file;
    this.original = evidence.overrides?.original ?? evidence.listing;
    this.draft = draftOf(file) ?? noOverrides(this.original);
    if (options.adopt) this.draft = { ...this.draft, server: serverNameOf(this.original) };
    if (isForAnother(this.draft, this.original))
      throw new UsageError(
        `${path} holds overrides for ${this.draft.server}, and this server is ${serverNameOf(this.original)}.`,
        'If it is the same server, run fix --keep. If not, work in another folder, or name another file with --overrides.',
      );
  }

  /** @internal */
  static async open(
    evidence: Evidence,
    path: string = OVERRIDES_FILE,
    options: WorkbenchOptions = {},
  ): Promise<Workbench> {
    return new Workbench(evidence, await readOverridesFile(path), path, options);
  }

  get unpublished(): boolean {
    return overridesDigest(this.draft) !== overridesDigest(publishedOf(this.file));
  }

  get stale(): Stale[] {
    return applyOverrides(this.original, this.draft).stale;
  }

  /** @internal Grades the definitions that agents would be served. */
  lint(overrides: Overrides | null = this.draft, listing: Listing = this.original): Report {
    const reports = this.reportsOf(listing);
    // Every empty draft serves the listing as it is.
    const key = overrides && !isEmpty(overrides) ? overrides : listing;
    const report =
      reports.get(key) ??
      reportOf(
        { ...withoutCalls(this.evidence), protocol: null, overrides: null, listing: servedListing(listing, overrides) },
        key === listing ? this.options : { ...this.options, ignores: this.ignoresUnder(key as Overrides, listing) },
      );
    reports.set(key, report);
    return report;
  }

  private ignoresUnder(overrides: Overrides, listing: Listing): JudgeOptions['ignores'] {
    const { ignores } = this.options;
    return ignores?.length ? followIgnores(ignores, overrides, this.lint(null, listing).ignored) : ignores;
  }

  /** @internal */
  requireNoSecret(changes: Changes): void {
    if (this.options.mask && !isSame(this.options.mask(changes), changes))
      throw new UsageError(
        'The edit holds a secret of the target.',
        'Leave it out, and let the server read it itself.',
      );
  }

  /** @internal The draft as it would be with these changes. */
  staged(changes: Changes): Overrides {
    this.requireNoSecret(changes);
    return stage(this.original, this.draft, changes);
  }

  stage(changes: Changes): void {
    this.draft = this.staged(changes);
  }

  private suggestions(report: Report = this.lint()): Suggestion[] {
    let scored = Math.ceil(SCORED_TOOLS / this.original.tools.length);
    return report.findings.flatMap((finding): Suggestion[] => {
      const remedy = remedyFor(finding, this.original, this.draft);
      if (!remedy) return [];
      const { key, severity, message, tools } = finding;
      const mechanical = 'changes' in remedy && !ownValue(FIXES, finding.rule)?.needsConsent;
      const common = { key, severity, message, tools, does: remedy.does, mechanical };
      return [
        'questions' in remedy
          ? { ...common, questions: remedy.questions, after: null }
          : {
              ...common,
              questions: [],
              after: scored-- > 0 ? scoreSummaryOf(this.lint(this.staged(remedy.changes))) : null,
            },
      ];
    });
  }

  /** The draft's findings, and each of their places as a finding of its own. */
  private narrowedFindings(): Finding[] {
    return this.lint().findings.flatMap((finding) => [
      finding,
      ...finding.places.map((place) => ({ ...finding, key: place.key, places: [place] })),
    ]);
  }

  /** @internal */
  findingOf(key: string): Finding | undefined {
    return this.narrowedFindings().find((one) => one.key === key);
  }

  /** For the key of a finding, or of one of its places. */
  remedy(key: string): Remedy {
    const finding = this.findingOf(key);
    if (!finding)
      throw new UsageError(
        `The draft has no finding ${key}.`,
        `${didYouMean(
          key,
          this.narrowedFindings().map((one) => one.key),
        )}mcp-assay fix lists the keys.`,
      );
    const remedy = remedyFor(finding, this.original, this.draft);
    if (!remedy) throw new UsageError(`No override fixes ${key}.`, `In the server: ${finding.fix}`);
    return remedy;
  }

  /** `answers` are the words for the remedy's questions, in order. */
  accept(remedy: Remedy, answers: string[] = []): void {
    this.stage('changes' in remedy ? remedy.changes : changesFrom(remedy.questions, answers));
  }

  /** Stages every mechanical fix, and returns the keys of what it fixed. */
  acceptAll(): string[] {
    const fixed: string[] = [];
    // One fix can uncover the next, and one rule's fix can rename the tools of another's finding.
    let { findings } = this.lint();
    for (const rule of Object.keys(FIXES).filter((id) => !ownValue(FIXES, id)?.needsConsent)) {
      for (let left = findings.filter((one) => one.rule === rule).length, index = 0; left > 0; left--) {
        const finding = findings.filter((one) => one.rule === rule)[index];
        const remedy = finding && remedyFor(finding, this.original, this.draft);
        const before = this.draft;
        if (remedy && 'changes' in remedy) this.accept(remedy);
        if (!finding || isSame(before, this.draft)) index++;
        else {
          fixed.push(finding.key);
          findings = this.lint().findings;
        }
      }
    }
    return fixed;
  }

  /** Goes back to what is published. */
  discard(): void {
    this.draft = publishedOf(this.file) ?? noOverrides(this.original);
  }

  async save(): Promise<void> {
    const saved = await updateOverridesFile(this.path, (current) => {
      if (!isSame(current, this.file))
        throw new UsageError(`${this.path} was changed by someone else meanwhile.`, 'Make the edit again.');
      return { ...current, draft: this.unpublished ? this.draft : null };
    });
    Object.assign(this.file, saved);
  }

  report(): FixReport {
    const current = this.lint();
    const suggestions = this.suggestions(current);
    return {
      format: 1,
      server: current.server,
      original: scoreSummaryOf(this.lint(null)),
      draft: scoreSummaryOf(current),
      unpublished: this.unpublished,
      stale: this.stale,
      suggestions,
      beyondReach: current.findings.map(({ key }) => key).filter((key) => !suggestions.some((one) => one.key === key)),
    };
  }
}

/** @deprecated The name of `ScoreSummary` in release 0.1. */
export type Standing = ScoreSummary;
