// What the reviews of two app directories ask for. They change, so each demand carries its source and date.
import { objectOr, stringOr } from '../../../base/json.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Evidence } from '../../evidence/types.js';
import type { Profile } from './settings.js';

export interface Demand {
  /** What is asked, as an order. */
  text: string;
  source: string;
  /** When the source was read. */
  date: string;
  /** What a tool, or else the server, lacks. A demand with neither is for a person to check. */
  ofTool?(tool: Tool): string | false;
  ofServer?(evidence: Evidence): string | false;
}

const date = '2026-12-29';
const CLAUDE_GUIDE = 'https://support.claude.com/en/articles/12922490';
const CLAUDE_CHECKLIST =
  'https://github.com/anthropics/claude-plugins-official/blob/fd30cee/plugins/mcp-server-dev/skills/build-mcp-app/references/directory-checklist.md';
const OPENAI_GUIDELINES = 'https://developers.openai.com/apps-sdk/app-submission-guidelines';
const OPENAI_REFERENCE = 'https://developers.openai.com/apps-sdk/reference';
const MAX_LENGTH = 64;

const annotationsOf = ({ raw }: Tool) => objectOr(objectOr(raw).annotations);
const isLocalProcess = ({ source }: Evidence): string | false =>
  source.transport === 'stdio' && 'was reached over stdio';
const takesFixedKey = ({ signIn }: Evidence): string | false => signIn === 'key' && 'takes a fixed key';

export const DIRECTORIES: Partial<Record<Profile, { title: string; demands: Demand[] }>> = {
  'claude-directory': {
    title: "Claude's directory",
    demands: [
      {
        text: 'Give each tool a title.',
        source: CLAUDE_CHECKLIST,
        date,
        ofTool: (tool) => !annotationsOf(tool).title && !objectOr(tool.raw).title && 'has no title',
      },
      {
        text: 'Set readOnlyHint to true on each tool that reads, and set destructiveHint on any other.',
        source: CLAUDE_GUIDE,
        date,
        ofTool: ({ hints }) =>
          !hints.readOnly && hints.destructive === undefined && 'is marked neither read-only nor with destructiveHint',
      },
      {
        text: 'Keep the name of a tool to 64 characters.',
        source: CLAUDE_CHECKLIST,
        date,
        ofTool: ({ name }) => name.length > MAX_LENGTH && 'has a longer name than 64 characters',
      },
      {
        text: 'Use OAuth with an issuer that registers clients by itself, or no login.',
        source: CLAUDE_CHECKLIST,
        date,
        ofServer: (evidence) =>
          takesFixedKey(evidence) ||
          (evidence.signIn === 'oauth-preregistered' && 'takes only clients that were registered by hand'),
      },
      { text: 'Serve a remote server on a public HTTPS address.', source: CLAUDE_GUIDE, date },
      {
        text: 'Provide documentation, a privacy policy and a test account with sample data.',
        source: CLAUDE_GUIDE,
        date,
      },
      { text: 'Provide screenshots of any page that a tool shows.', source: CLAUDE_CHECKLIST, date },
    ],
  },
  chatgpt: {
    title: "ChatGPT's review",
    demands: [
      {
        text: 'Set readOnlyHint, destructiveHint and openWorldHint on each tool.',
        source: OPENAI_GUIDELINES,
        date,
        ofTool: (tool) => {
          const unset = ['readOnlyHint', 'destructiveHint', 'openWorldHint'].filter(
            (hint) => typeof annotationsOf(tool)[hint] !== 'boolean',
          );
          return unset.length > 0 && `does not set ${unset.join(' or ')}`;
        },
      },
      {
        text: 'Keep the status texts of a tool to 64 characters.',
        source: OPENAI_REFERENCE,
        date,
        ofTool: ({ raw }) =>
          ['invoking', 'invoked'].some(
            (key) => stringOr(objectOr(objectOr(raw)._meta)[`openai/toolInvocation/${key}`], '').length > MAX_LENGTH,
          ) && 'has a status text of more than 64 characters',
      },
      { text: 'Serve it over HTTP.', source: OPENAI_GUIDELINES, date, ofServer: isLocalProcess },
      { text: 'Use OAuth, or no login.', source: OPENAI_GUIDELINES, date, ofServer: takesFixedKey },
      {
        text: 'Serve it on a public HTTPS address, and declare a content security policy for each page.',
        source: OPENAI_GUIDELINES,
        date,
      },
      {
        text: 'Ask for no more inputs than a tool needs, and for no card, health or identity data.',
        source: OPENAI_GUIDELINES,
        date,
      },
      { text: 'Provide a privacy policy and a test account.', source: OPENAI_GUIDELINES, date },
    ],
  },
};

export const isForAPerson = ({ ofTool, ofServer }: Demand): boolean => !ofTool && !ofServer;
export const sourceOf = ({ source, date }: Demand): string => `${source}, read on ${date}`;
