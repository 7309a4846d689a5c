// An invented help desk with nothing wrong in its definitions, and four jobs for each of its tools.
import type { JsonObject } from '../../src/base/json.js';

export interface Definition {
  name: string;
  description?: string;
  inputSchema: { type: 'object'; properties: Record<string, JsonObject>; required: string[] };
  annotations: JsonObject;
}

export interface BenchJob {
  prompt: string;
  /** The position of the right tool in the listing, which a flaw may rename. */
  tool: number;
  arguments: JsonObject;
}

const text = (description: string): JsonObject => ({ type: 'string', description });

export const definition = (
  name: string,
  description: string,
  properties: Record<string, JsonObject> = {},
): Definition => ({
  name,
  description,
  inputSchema: { type: 'object', properties, required: Object.keys(properties) },
  annotations: /^(get|list|search|count)_/.test(name)
    ? { readOnlyHint: true }
    : { readOnlyHint: false, destructiveHint: false },
});

const ticket = text('The ID of the ticket: T- and its number, such as T-12.');
const login = text("The agent's first name in lower case, such as sam.");

const TOOLS: [Definition, [prompt: string, args?: JsonObject][]][] = [
  [
    definition('get_ticket', 'Returns one ticket with its subject, status and priority.', { id: ticket }),
    [
      ['What is ticket T-41 about?', { id: 'T-41' }],
      ['Is ticket 208 still open?', { id: 'T-208' }],
      ['How urgent is T-7?', { id: 'T-7' }],
      ['Show me ticket number 93.', { id: 'T-93' }],
    ],
  ],
  [
    definition('search_tickets', 'Finds tickets whose subject or body has these words.', {
      query: text('The words to look for.'),
    }),
    [
      ['Has anyone reported a broken printer?'],
      ['Find the tickets that mention VPN.'],
      ['Are there complaints about refunds?'],
      ['Did somebody write in about a lost badge?'],
    ],
  ],
  [
    definition('list_comments', 'Lists the replies and notes on one ticket, oldest first.', { id: ticket }),
    [
      ['What has been said on T-15 so far?', { id: 'T-15' }],
      ['Show the discussion under ticket 64.', { id: 'T-64' }],
      ['Who replied last on T-3?', { id: 'T-3' }],
      ['Read me the notes on T-120.', { id: 'T-120' }],
    ],
  ],
  [
    definition('list_assigned', 'Lists the open tickets that one support agent is working on.', { agent: login }),
    [
      ['What is Nora working on?', { agent: 'nora' }],
      ['Which tickets does Felix have?', { agent: 'felix' }],
      ["How long is Aiko's queue?", { agent: 'aiko' }],
      ['Is Omar busy with anything?', { agent: 'omar' }],
    ],
  ],
  [
    definition('list_overdue', 'Lists the tickets that have missed their promised response time.'),
    [
      ['Which tickets are late?'],
      ['Where have we missed a deadline?'],
      ['Is anyone waiting longer than we promised?'],
      ['Show me what is overdue.'],
    ],
  ],
  [
    definition('get_customer', "Returns a customer's company, plan and phone number.", {
      email: text("The customer's email address."),
    }),
    [
      ['Which plan is lee@example.com on?', { email: 'lee@example.com' }],
      ['How can I phone ana@example.org?', { email: 'ana@example.org' }],
      ['Where does kim@example.net work?', { email: 'kim@example.net' }],
      ['Who is jo@example.com?', { email: 'jo@example.com' }],
    ],
  ],
  [
    definition('search_articles', 'Finds how-to guides in the knowledge base.', {
      query: text('The topic to look for.'),
    }),
    [
      ['Do we have a guide on resetting a password?'],
      ['How does one set up two-factor login? Check our docs.'],
      ['Find the help page on exporting data.'],
      ['Is there an article about invoices?'],
    ],
  ],
  [
    definition('assign_ticket', 'Hands a ticket to a support agent, who becomes its owner.', {
      id: ticket,
      agent: login,
    }),
    [
      ['Give T-9 to Nora.', { id: 'T-9', agent: 'nora' }],
      ['Felix should take ticket 55.', { id: 'T-55', agent: 'felix' }],
      ['Make Aiko the owner of T-31.', { id: 'T-31', agent: 'aiko' }],
      ['Assign T-77 to Omar.', { id: 'T-77', agent: 'omar' }],
    ],
  ],
  [
    definition('add_comment', 'Posts a reply on a ticket, which the customer can read.', {
      id: ticket,
      body: text('The text of the reply.'),
    }),
    [
      ['Tell the customer on T-18 that a fix is on its way.', { id: 'T-18' }],
      ['Reply "Thanks, we are on it" to ticket 26.', { id: 'T-26' }],
      ['Ask for a screenshot on T-102.', { id: 'T-102' }],
      ['Comment on T-5 that the outage is over.', { id: 'T-5' }],
    ],
  ],
  [
    definition('close_ticket', 'Marks a ticket as solved, and takes it out of the queue.', { id: ticket }),
    [
      ['Close T-44.', { id: 'T-44' }],
      ['Ticket 81 is done, so mark it solved.', { id: 'T-81' }],
      ['We fixed T-13. Take it off the queue.', { id: 'T-13' }],
      ['Resolve T-60.', { id: 'T-60' }],
    ],
  ],
];

export const SOUND: Definition[] = TOOLS.map(([tool]) => tool);
export const JOBS: BenchJob[] = TOOLS.flatMap(([, jobs], tool) =>
  jobs.map(([prompt, args = {}]) => ({ prompt, tool, arguments: args })),
);
