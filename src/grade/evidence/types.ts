import * as z from 'zod';
import { checkedStored, jsonObject } from '../../base/checked.js';
import type { Json } from '../../base/json.js';
import { INPUT_ROLES } from '../../lexicon/roles.js';
import { appliedSchema } from '../../mcp/overlay/types.js';
import { breachSchema, listingSchema, replySchema } from '../../mcp/protocol/types.js';
import { appViewSchema } from './app-views.js';
import { codeSchema } from './code.js';
import { toolModelSchema } from './model.js';

const strings = z.array(z.string());

const source = z.object({
  transport: z.enum(['stdio', 'http', 'sse', 'file']),
  /** The command-line words that reach the same target again. */
  words: strings,
  /** The name that the user's app config gives the server. */
  alias: z.string().nullable(),
});

const protocol = z.object({
  /** What came of opening with `server/discover`. */
  discover: z.enum(['answered', 'refused', 'silent', 'exited', 'not-asked']),
  pages: z.number(),
  /** A cursor that came back after it had been followed. */
  repeatedCursor: z.string().nullable(),
  /** The tool names of each further `tools/list`, in order. */
  relistings: z.array(strings),
  /** The first lines on stdout that were not MCP messages. */
  strayOutput: strings,
  /** Replies that broke JSON-RPC or the result's required shape. */
  malformed: z.array(z.object({ method: z.string(), fault: z.string(), fix: z.string().optional() })),
  /** What else broke the specification. Absent in the evidence of release 0.1. */
  breaches: z.array(breachSchema).optional(),
  /** Times when the server died or jammed between calls, each `after` the tool that it had last answered for. */
  breakdowns: z.array(z.object({ after: z.string(), reply: replySchema })),
  /** Whether the process ended once its stdin closed. `null` when there is no process to watch. */
  exitedOnClose: z.boolean().nullable(),
});
export type ProtocolEvidence = z.infer<typeof protocol>;
export type Breakdown = ProtocolEvidence['breakdowns'][number];

export const purposeSchema = z.enum([
  /** `{}`, apart from any input that sets a wait. */
  'default',
  'typical',
  /** A call that passed, with one input changed to another valid value. */
  'edge',
  /** A call that was refused, with one optional input added. */
  'with-optional',
  'missing-input',
  'wrong-type',
  'outside-enum',
  'unknown-id',
  'unknown-tool',
  /** A feed or log, read again after all other calls. */
  'feed',
  /** A step of a probe, or a check that a record is still ours. It has no verdict of its own. */
  'probe',
  /** A call that passed, with nonsense in place of its text, to tell a real answer from a stock one. It has no verdict. */
  'control',
  /** A call that passed, with `null` for an optional input whose schema does not allow it. It has no verdict. */
  'null-input',
  /** A step of the user's tests that went through, and was as expected. It has no verdict, and can prove its tool. */
  'test',
  /** Any other step of theirs. */
  'test-other',
]);
export type CallPurpose = z.infer<typeof purposeSchema>;

const origin = z.enum([
  /** `--arg tool.name=…` */
  'given',
  /** `--arg name=…`, which may not suit every tool. */
  'shared',
  /** Returned by another tool as the ID of the very thing that this tool takes. */
  'listed',
  /** Returned by another tool as the ID of the record that the input names, such as an issue's for its comments. */
  'parent',
  /** Returned by another tool, and a plausible match. */
  'learned',
  /** From a step of the user's tests. */
  'tested',
  /** Names a record that this run made. */
  'own',
  /** A real scope, such as a table, in which a tool that writes makes or finds a record of this run. */
  'entered',
  /** An `enum`, `const` or `default` of the schema, a boolean, or a short wait. */
  'schema',
  /** An example or a choice in a description, or a value that everybody knows. */
  'described',
  /** A choice that an error gave. */
  'offered',
  /** The server's working folder, a file in it, or a path on its command line. */
  'local',
  /** A statement that we wrote, and that only reads. */
  'written',
  'invented',
  /** An object whose schema requires nothing, and for which we had nothing. */
  'empty',
]);
export type Origin = z.infer<typeof origin>;

const input = z.object({
  path: z.string(),
  origin,
  role: z.enum(INPUT_ROLES),
  /** The tool that returned it. */
  from: z.string().optional(),
});
/** Where one value in the arguments came from. */
export type Input = z.infer<typeof input>;

const callSchema = z.object({
  tool: z.string(),
  purpose: purposeSchema,
  arguments: jsonObject,
  /** Whether the arguments fit the tool's input schema. */
  valid: z.boolean(),
  inputs: z.array(input),
  /** The input that this call changed, added or left out. */
  varied: z.string().nullable(),
  reply: replySchema,
  milliseconds: z.number(),
  /** Secrets that were masked in the reply. The user gave the server the `given` ones, and a `certain` one is beyond doubt. */
  leaks: z.array(z.object({ label: z.string(), given: z.boolean(), certain: z.boolean().optional() })),
  /** Whether its failure came again when it was repeated alone. `false` too for a lost reply that could not be repeated. */
  reproduced: z.boolean().optional(),
  /** What the server asked of its client meanwhile and was refused, such as `elicitation/create`. */
  asked: z.string().optional(),
  /** Set when the server had been told that it may ask. */
  offered: z.literal(true).optional(),
  /** Set when other calls were in flight, so that its time may include a wait for them. */
  overlapped: z.literal(true).optional(),
  /** Set for a call that only reads, to a tool that can do more. */
  reads: z.literal(true).optional(),
  /** The measures of a large reply, of which `reply` is an excerpt. `misfit` says how the whole broke its output schema. */
  whole: z
    .object({
      characters: z.int(),
      tokens: z.int(),
      misfit: z.object({ path: z.string(), keyword: z.string(), reason: z.string() }).optional(),
    })
    .optional(),
});
export type Call = z.infer<typeof callSchema>;

const options = z.object({
  /** By `name` or `tool.name`. */
  args: jsonObject,
  argsFile: z.string().optional(),
  allowWrites: z.boolean(),
  allow: strings,
  skip: strings,
  probes: z.boolean(),
  seed: z.number().nullable(),
  timeout: z.number().nullable(),
  reads: strings.optional(),
  concurrency: z.int().optional(),
  /** The tests files that were named. */
  tests: strings.optional(),
});
/** The permissions and values of a run, from which a command that does just the same can be printed. */
export type RecordedOptions = z.infer<typeof options>;

export const skippedSchema = z.object({
  tool: z.string(),
  reason: z.string(),
  /** The flag that would have it called. */
  flag: z.string().nullable(),
});
export type SkippedTool = z.infer<typeof skippedSchema>;

export const probeRecordSchema = z.object({
  probe: z.string(),
  tool: z.string(),
  /** For a probe that checks each input by itself. */
  input: z.string().optional(),
  /** For a probe that checks several things of one tool or input, which of them this is. */
  aspect: z.string().optional(),
  verdict: z.enum(['pass', 'fail', 'unknown']),
  /** Set for a pass that could not have been a failure. It earns no credit, and a baseline holds the tool to it. */
  observed: z.literal(true).optional(),
  confidence: z.enum(['high', 'medium', 'low']),
  message: z.string(),
  /** The rule that reports a failure. */
  rule: z.string().nullable(),
  /** What would settle an unknown. */
  settle: z.string().nullable(),
  /** Positions in `calls`. */
  calls: z.array(z.int()),
});
/** What a probe saw. Each of its calls depends on the one before, so its verdict is reached while gathering. */
export type ProbeRecord = z.infer<typeof probeRecordSchema>;

export const subjectSchema = z.object({ kind: z.enum(['tool', 'resource', 'prompt', 'server']), name: z.string() });
/** What a finding is about. A resource goes by its URI. */
export type Subject = z.infer<typeof subjectSchema>;

export const checkRecordSchema = z.object({
  check: z.string(),
  verdict: z.enum(['pass', 'fail', 'unknown']),
  /** Absent for the server as a whole. */
  subject: subjectSchema.optional(),
  /** For a tool, the rest of a sentence that starts with its name. Otherwise a whole sentence. */
  message: z.string(),
  /** For a failure: the rule that reports it, what shows it, and its severity where that is not the rule's. */
  rule: z.string().optional(),
  evidence: z.string().optional(),
  severity: z.enum(['error', 'warning', 'note']).optional(),
});
/** What a check of the server as a whole, or of a resource or a prompt, has seen. */
export type CheckRecord = z.infer<typeof checkRecordSchema>;

export const leftBehindSchema = z.object({
  tool: z.string(),
  key: z.string(),
  kind: z.literal('file').optional(),
  /** A tool deleted it, and a read still shows it. */
  deleted: z.literal(true).optional(),
});
/** A record or a file, with the tool that wrote it. */
export type LeftBehind = z.infer<typeof leftBehindSchema>;

export const testResultSchema = z.object({
  /** `setup` or `teardown` where one of those failed. */
  name: z.string(),
  outcome: z.enum(['pass', 'fail', 'skipped']),
  file: z.string(),
  /** Of the expectation that failed, or else of the test. */
  line: z.int(),
  /** Why it failed or was skipped, or which snapshot it wrote. */
  message: z.string().nullable(),
  /** Each line starts with `-` for what was expected, `+` for what came, or a space. */
  diff: strings,
});
/** How one of the user's own tests came out. */
export type TestResult = z.infer<typeof testResultSchema>;

export const evidenceSchema = z.object({
  format: z.literal(1),
  kind: z.literal('evidence'),
  source,
  listing: listingSchema,
  /** `null` when the listing is the server's own. */
  overrides: appliedSchema.nullable().default(null),
  /** `null` when the listing came from a file. */
  protocol: protocol.nullable(),
  /** `null` when no tool was to be called, as in `lint`. */
  calls: z.array(callSchema).nullable(),
  skipped: z.array(skippedSchema.extend({ held: z.boolean().optional() })),
  /** What the user asked of the run. Absent when no tool was to be called, and in the evidence of release 0.1. */
  options: options.optional(),
  /** What was inferred about each tool, and what its replies showed. Absent when no tool was to be called. */
  model: z.array(toolModelSchema).optional(),
  /** Absent when the server's source was not found. */
  code: codeSchema.optional(),
  /** Absent when there was no tests file. */
  tests: z.array(testResultSchema).optional(),
  /** Absent when no call was to be made, and in the evidence of release 0.1. */
  serverChecks: z.array(checkRecordSchema).optional(),
  /** How a client of a URL gets in. `oauth-preregistered` takes only clients that were registered by hand. */
  signIn: z.enum(['none', 'key', 'oauth', 'oauth-preregistered']).optional(),
  /** Why the run ended early, if it did. */
  stopped: z.enum(['max-time', 'interrupted']).optional(),
  /** The text that marks every record that this run wrote. `null` when it wrote nothing. */
  marker: z.string().nullable(),
  /** `null` when probes were not asked for. */
  probes: z.array(probeRecordSchema).nullable().default(null),
  /** Records that the probes could not delete, and new files in the server's working folder. */
  leftBehind: z.array(leftBehindSchema).default([]),
  /** `null` when no app was to be run. */
  apps: z.array(appViewSchema).nullable().default(null),
});
/** All that was sent to a server and received from it, with secrets masked. Judging needs nothing else. */
export type Evidence = z.infer<typeof evidenceSchema>;

export const checkEvidence = (data: Json, path: string): Evidence =>
  checkedStored(evidenceSchema, data, path, 'Save it again with --save.');
