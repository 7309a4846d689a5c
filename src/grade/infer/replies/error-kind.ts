import { leaves } from '../../../base/json.js';
import { wordsOf } from '../../../base/words.js';
import { MISSES_ROOTS } from '../../../lexicon/errors.js';
import { statementInputs } from '../../../mcp/effects/statement-inputs.js';
import { INTERNAL_ERROR, METHOD_NOT_FOUND } from '../../../mcp/protocol/error-codes.js';
import { GATEWAY_STATUSES, readReply, rpcCodeOf, statusOf } from '../../../mcp/protocol/reply.js';
import { inputNodes, type Tool } from '../../../mcp/protocol/tool.js';
import { isGuess } from '../../evidence/trust.js';
import type { Call } from '../../evidence/types.js';
import * as words from './error-words.js';
import { isBuiltToFail, optionalsNamedIn, succeeded } from './outcome.js';

export type ErrorKind =
  | (typeof words.OUTSIDE)[number]
  /** It needs a person, or a feature that we lack as a client. */
  | 'client'
  | 'unknown-tool'
  /** It asks for an input that no call within the schema can give it. */
  | 'unmeetable'
  /** No handler refuses a call this way on purpose. */
  | 'bug'
  | 'not-found'
  | 'state'
  | 'input'
  /** The server owns up, by a code or in words. */
  | 'internal'
  /** It says that it failed, and not why. */
  | 'failure'
  | 'unread';

/** A call that was refused, with all that its error can be compared with. */
export interface Refusal {
  call: Call;
  tool: Tool;
  /** The calls to the same tool, this one included. */
  siblings: Call[];
  /** The call to a tool that does not exist. */
  unknownTool: Call | undefined;
  /** Whether the server also gives its code for internal errors to calls that are simply wrong. */
  blursCodes: boolean;
  toolNames: string[];
}

export const isInternalByCode = ({ reply }: Call): boolean =>
  rpcCodeOf(reply) === INTERNAL_ERROR || (statusOf(reply) ?? 0) >= 500;

/**
 * The one place where an error gets its kind. The JSON-RPC code and the HTTP status come first, then comparison with
 * other replies, and words last.
 */
export function classifyError(refusal: Refusal): ErrorKind {
  return byProtocol(refusal) ?? byComparison(refusal) ?? byWords(refusal);
}

function byProtocol(refusal: Refusal): ErrorKind | null {
  const { call, siblings, blursCodes } = refusal;
  const { status: read, text } = readReply(call.reply);
  const status = statusOf(call.reply) ?? 0;
  // Servers ask for roots of their own accord, so that need not be why the call failed.
  const wantedClient = call.asked === 'roots/list' ? MISSES_ROOTS.test(text) : call.asked !== undefined;
  if (read === 'needs-client' || wantedClient) return 'client';
  if (status === 429 || (GATEWAY_STATUSES.includes(status) && !call.reproduced)) return 'busy';
  if (GATEWAY_STATUSES.includes(status)) return words.outsideCauseBeyondStatus(text) ?? 'internal';
  if (status === 401 || status === 403) return 'credentials';
  if (rpcCodeOf(call.reply) === METHOD_NOT_FOUND && !siblings.some(worked) && !quotesOurValue(call))
    return 'unknown-tool';
  if (!isInternalByCode(call) || blursCodes || isBuiltToFail(call) || call.inputs.some(isGuess)) return null;
  // SDKs give this code to whatever a handler throws, a refused connection included. Words may only say where it failed.
  const kind = byComparison(refusal) ?? byWords(refusal);
  const isExplained = words.isOutside(kind) || ['bug', 'unknown-tool', 'unmeetable'].includes(kind);
  const pointsElsewhere =
    namesAnotherTool(refusal) || (kind === 'input' && optionalsNamedIn(text, refusal.tool, call).length > 0);
  return isExplained || pointsElsewhere || (kind === 'not-found' && call.inputs.length > 0) ? kind : 'internal';
}

const worked = (call: Call): boolean => !isBuiltToFail(call) && succeeded(call);

function byComparison(refusal: Refusal): ErrorKind | null {
  const { call, siblings, unknownTool } = refusal;
  const { text } = readReply(call.reply);
  if (call === unknownTool || siblings.some(worked) || words.isOutside(words.topicsOf(text)[0])) return null;
  const withoutName = (one: Call): string => readReply(one.reply).text.replaceAll(one.tool, '');
  const isSame = unknownTool && text.includes(call.tool) && withoutName(call) === withoutName(unknownTool);
  if (isSame || (words.saysUnknownTool(text) && !quotesOurValue(call))) return 'unknown-tool';
  return unmetDemand(refusal) ? 'unmeetable' : null;
}

/** The input that an error calls missing, if it was sent or the schema has no place for it. */
export function unmetDemand({ call, tool }: Pick<Refusal, 'call' | 'tool'>): string | undefined {
  const { text } = readReply(call.reply);
  const name = words.demandedName(text);
  // What goes into a free-form object, a file or a statement is not the schema's to say.
  const hasInnerForm = call.inputs.some(({ origin, role }) => origin === 'empty' || role === 'code' || role === 'path');
  if (!name || isBuiltToFail(call) || hasInnerForm || words.offersChoice(text)) return undefined;
  const sent = new Set(leaves(call.arguments).flatMap(({ path }) => path));
  const wanted = wordsOf(name);
  const mayBeMeant = (input: string): boolean =>
    !sent.has(input) && (words.namesInput(text, input) || wanted.every((word) => wordsOf(input).includes(word)));
  const isOffered = inputNodes(tool).some((node) => node.keyword === 'properties' && mayBeMeant(node.name ?? ''));
  return isOffered || words.says(text, 'state') ? undefined : name;
}

/** Whether the error repeats a word of a value that was sent. */
function quotesOurValue({ reply, arguments: args }: Call): boolean {
  const parts = leaves(args).flatMap(({ value }) => (typeof value === 'string' ? value.split(/\s+/) : []));
  return parts.some((part) => words.quotesValue(readReply(reply).text, part));
}

/** Advice to call another tool, in whatever language. A name that is a plain word may not be meant as one. */
const namesAnotherTool = ({ call, toolNames }: Refusal): boolean =>
  toolNames.some(
    (name) =>
      name !== call.tool &&
      /[_.-]|[a-z][A-Z]/.test(name) &&
      !call.tool.includes(name) &&
      words.opening(readReply(call.reply).text).includes(name),
  );

/** The first thing that the words point to and that this call could have caused. */
function byWords(refusal: Refusal): ErrorKind {
  const { call, tool } = refusal;
  const { text } = readReply(call.reply);
  const guesses = call.inputs.filter(isGuess);
  const pointsAtInput =
    quotesOurValue(call) ||
    inputNodes(tool).some(({ keyword, name }) => keyword === 'properties' && words.namesInput(text, name ?? ''));
  for (const topic of words.topicsOf(text)) {
    switch (topic) {
      case 'bug':
        return guesses.length > 0 && /^\W*(Key|Index)Error/.test(words.opening(text)) && quotesOurValue(call)
          ? 'not-found'
          : 'bug';
      case 'bad-statement': {
        const mayBeOurs = guesses.some(({ role }) => !['id', 'query', 'text', 'limit'].includes(role));
        return mayBeOurs ||
          (call.inputs.some(({ origin }) => origin !== 'schema') && quotesOurValue(call)) ||
          statementInputs(tool).length > 0 ||
          !call.valid
          ? 'input'
          : 'bug';
      }
      case 'set-up':
        // "Layout bare is not available" is about the value.
        if (call.purpose === 'edge' && quotesOurValue(call)) return 'input';
        return topic;
      case 'input':
        if (isBuiltToFail(call) || guesses.length > 0) return topic;
        if (tool.fields.length > 0 && (pointsAtInput || words.speaksOfArguments(text))) return topic;
        break;
      case 'failure':
        if (namesAnotherTool(refusal)) return 'state';
        return isInternalByCode(call) && !refusal.blursCodes ? 'internal' : topic;
      default:
        return topic;
    }
  }
  if (namesAnotherTool(refusal)) return 'state';
  if (pointsAtInput) return 'input';
  return isInternalByCode(call) ? (refusal.blursCodes ? 'failure' : 'internal') : 'unread';
}
