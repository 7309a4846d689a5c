import { isObject, type Json, leaves } from '../base/json.js';
import { anyOf, escapeRegExp, inSequence } from '../base/text.js';
import { wordsOf } from '../base/words.js';
import type { Reading } from './reply.js';

/** The cause of an error is at its start. What follows can be a whole schema, in which any word may turn up. */
const opening = (text: string): string =>
  text.slice(0, 600).replace(/^(MCP error -?\d+|Error (executing|calling) tool \S+):/, '');

const CREDENTIALS = anyOf(
  /\b(sign|log)[ -]?in (first|required|to)\b|\b(please|must|need to|not) (be )?(sign|log)(ged|ed)?[ -]?in\b/,
  /\bunauthori[sz]ed\b|\bunauthenticated\b|\bnot (authenticated|authori[sz]ed)\b/,
  /\b(please|must|to) (re-?)?authenticate\b|\b(session|login) (has )?expired|\brun \W?\S+ (auth )?login\b|\bno account (is )?(connected|linked)/,
  /\bauth(entication|orization)? (is )?(required|failed|error|needed)|\b(HTTP|status|code|error)\W{1,3}401\b/,
  /\b(invalid|missing|expired|bad|no|requires?( an?)?) (api[ _-]?key|(access|auth|api|bearer)[ _]token|credentials|token\W*$)/,
  /\btoken (has |is )?(expired|revoked)/,
  inSequence(
    /(api[ _-]?key|(access|auth|api|bearer)[ _]token|[a-z]_token|credentials?)\b/,
    /.{0,30}\b(invalid|missing|expired|required|not (set|valid|found|configured|provided))/,
  ),
);
const SURROUNDINGS = anyOf(
  /\bE(CONN\w+|NOTFOUND|AI_AGAIN|TIMEDOUT|NETUNREACH|HOSTUNREACH)\b|fetch failed|getaddrinfo|socket hang up/,
  /\b(network|connection|connect) ?(error|refused|failed|reset|timed)|\b(cannot|could not|failed to|unable to) (connect|reach|resolve)/,
  /name resolution|timed out|\btimeout\b|rate.?limit|too many requests|quota|\b(HTTP|status|code)\W{1,3}(402|403|429|50[234])\b/,
  /\bforbidden\b|permission denied|insufficient[ _](scope|permission)|environment variable|\bspawn \S+ ENOENT|not installed/,
  /executable doesn't exist|\b(binary|executable|browser|chrom\w+|distribution)\b.{0,40}\bnot found|command not found/,
);
const NOT_FOUND = anyOf(
  /not.?found|no such|(does not|doesn't|not) exist|\bunknown\b|\bENOENT\b|\b404\b/,
  /\bno \w+( \w+)? (with|has|named|found|for|match|exist)/,
  /(cannot|could not|couldn't|can't|unable to) find/,
);
const STATE = anyOf(
  /\b(first|before|already|nothing|right now|currently|at the moment)\b|\bthen (try|retry|call)|\bis empty\b/,
  /\b(no|not) (\w+ )?(active|open|current|connected|selected|started|loaded|running|playing|yet|enabled)\b/,
  /\bno \w+ (available|exist|found)|\bnot (in )?an? (\w+ )?(repository|project|workspace)|\bonly (available|works)\b|\bupgrade\b/,
);
const ABOUT_INPUT = anyOf(
  /invalid|\bmust\b|required|requires|missing|expected|should be|\bspecify\b|\bprovide\b|\beither\b|at (least|most)|one of/,
  /malformed|syntax|\bpars(e|ing)\b|not (a |an )?(valid|allowed|supported|permitted)|unsupported|unrecogni[sz]ed|out of range/,
  /too (short|long|large|small|many|few)|cannot be|can't be|denied|outside|validation|bad request|\b(400|422)\b|\bE(ISDIR|NOTDIR|EXIST|ACCES)\b/,
);
const EXCEPTION = anyOf(
  /cannot (read|set) propert(y|ies) .{0,40}(undefined|null)|cannot destructure|\S+ is not (a function|iterable)\b/,
  /\bReferenceError\b|\b(Attribute|Name|Key|Index|ZeroDivision|UnboundLocal)Error\b|'NoneType' object|object has no attribute/,
  /NullPointerException|NullReferenceException|nil pointer dereference|\bpanicked at\b|maximum call stack/,
);
const SERVER_FAULT = anyOf(
  /\bfail|internal|unavailable|not (configured|implemented|initiali[sz]ed|defined)|exception|\b500\b|crash|broken|corrupt/,
  /unexpected (error|fail)|went wrong|locked|offline|is down|\berror \w+ing\b|\b\w+ error\b|no such (table|column)|^Traceback/,
);
const STACK_TRACE = anyOf(
  /(?:^|\n|\\n)[ \t]+at (?:async |new )?[^\n]{0,300}?[a-z>]:\d+(?::\d+)?\)?(?:$|\n|\\n|")/,
  /Traceback \(most recent call last\)|goroutine \d+ \[running\]|\.rb:\d+:in [`']|\.cs:line \d+/,
);

export const needsCredentials = (text: string): boolean => CREDENTIALS.test(opening(text));
/** The network, a quota, a permission or a missing program: the machine that the test ran on, not the server's code. */
export const blamesSurroundings = (text: string): boolean => SURROUNDINGS.test(opening(text));
export const saysNotFound = (text: string): boolean => NOT_FOUND.test(opening(text));
export const blamesState = (text: string): boolean => STATE.test(opening(text));
export const blamesInput = (text: string): boolean => ABOUT_INPUT.test(opening(text)) || saysNotFound(text);
/** A language runtime's own words for a bug. No handler refuses a call this way on purpose. */
export const isRawException = (text: string): boolean => EXCEPTION.test(opening(text));
export const admitsFault = (text: string): boolean => SERVER_FAULT.test(opening(text));

/** Where a stack trace starts in the text, or -1. */
export const stackTraceAt = (text: string): number => text.slice(0, 20_000).search(STACK_TRACE);

/** Whether the text names an input, be it as `note_id`, `noteId` or "note id". */
export function namesInput(text: string, name: string): boolean {
  const spelling = wordsOf(name).map(escapeRegExp).join('[ _-]?');
  return spelling !== '' && new RegExp(`(?<![a-z\\d_])${spelling}(?![a-z\\d_])`, 'i').test(opening(text));
}

export type Guidance = 'fix-arguments' | 'retry' | 'ask-user' | 'none';

const ASKS_A_PERSON = anyOf(
  inSequence(
    /\b(ask|contact|consult|notify|escalate( this)? to|check with|confirm with|wait for) /,
    /(the |a |an |your )?(\w+ )?(user|human|person|operator|admin(istrator)?|support)\b/,
  ),
  /\b(human|person|user|operator|admin(istrator)?) (must|needs to|has to|should) (decide|review|approve|confirm|intervene|fix)/,
  /\b(human|manual) (review|decision|intervention|approval)\b/,
);

/** What an error tells the agent to do next. `inputs` are the names of the tool's inputs. */
export function guidanceOf(text: string, inputs: string[]): Guidance {
  // Advice can follow a long dump, so both ends are read.
  const ends = text.length > 4000 ? `${text.slice(0, 2000)}\n${text.slice(-2000)}` : text;
  const asks = ASKS_A_PERSON.exec(ends);
  const fallback = asks && /\b(if|unless|otherwise|not|no need|never|don't)\b[^.\n]*$/i.test(ends.slice(0, asks.index));
  if (asks && !fallback) return 'ask-user';
  if (isRawException(text)) return 'none';
  if (
    saysNotFound(text) ||
    inputs.some((name) => namesInput(text, name)) ||
    /\b(expected|must be|one of)\b/i.test(ends)
  ) {
    return 'fix-arguments';
  }
  return /\b(retry|try again)\b/i.test(ends) ? 'retry' : 'none';
}

const OPENS_WITH_ERROR = anyOf(
  /^\W*(?:[^\n:]{1,300}: )?(\w*error|failed|failure|exception)\b(?! ?(count|rate|log)s?\b)/,
  /^\s*(❌|🚫|an? (\w+ )?error (has )?occurred|Traceback \(most recent)/,
);

function declaresFailure(value: Json): boolean {
  if (!isObject(value)) return false;
  if (value.ok === false || value.success === false || value.isError === true) return true;
  if (value.ok === true || value.success === true) return false;
  const { error = value.errors, status } = value;
  const code = Number(value.status_code ?? value.statusCode ?? status);
  const hasError = leaves(error).some((leaf) => Boolean(leaf.value));
  // A record may have an error of its own, as a failed job does. A failure has little else.
  return (
    (hasError || status === 'error' || (code >= 400 && code < 600)) &&
    Object.keys(value).length <= 4 &&
    value.id === undefined
  );
}

/**
 * How a reply with no `isError` describes a failure: in its data, in the opening of its text, or not at all.
 * Text is weak evidence, since a file or a message may itself begin with "Error".
 */
export function failureInBody({ status, data, text }: Reading): 'data' | 'text' | null {
  if (status !== 'ok') return null;
  if (data.some(declaresFailure)) return 'data';
  const opensWithError = OPENS_WITH_ERROR.test(text.slice(0, 400));
  return opensWithError && !/^\s*[[{]/.test(text) ? 'text' : null;
}
