import { expect, it } from 'vitest';
import { classify, isKnownToAct } from '../../../src/mcp/effects/tool-class.js';
import { toolOf } from '../../../src/mcp/protocol/tool.js';
import { object, string } from '../../support/fixtures.js';

const READ_ONLY = { readOnlyHint: true };
const make = (name, description, annotations, inputs = {}) =>
  toolOf({ name, description, annotations, inputSchema: object(inputs, Object.keys(inputs)) });

it.each([
  ['get_or_create_customer', 'Returns the customer with this email, creating one if none exists.'],
  ['get_customer', 'Finds a customer. If there is none, creates a new one.'],
  ['fetch_page', 'Fetch a URL and keep a copy in the knowledge base.'],
  ['query_database', 'Execute any SQL query (SELECT, INSERT, UPDATE, DELETE) on the server.'],
  ['search_people', 'Search the contact database. 1 credit per result.'],
  ['search_firms', 'Search for firms. Each call is billed to your account.'],
  ['get_quote', 'Get a stock quote ($0.02 per call).'],
  ['lookup_number', 'Look up a phone number. This is a paid API.'],
  ['get_credit_report', 'Retrieve a consumer credit report. This is a hard inquiry.'],
  ['list_alerts', 'List pending notifications and clear them.'],
  ['view_message', 'View a message and mark it as read.'],
  ['view_thread', 'Shows a thread, marking all of its messages as read.'],
  ['read_mail', 'Get messages that are unread and archive them.'],
  ['get_next_task', 'Get the next task from the queue and assign it to the calling agent.'],
  ['fetch_job', 'Pops the oldest job off the queue.'],
  ['get_upload_url', 'Get a presigned upload URL. Creates a pending file record.'],
  ['get_new_api_key', 'Rotate the API key and return the new one. The old key stops working.'],
  ['get_sandbox', 'Get a cloud sandbox, starting one if none is running.'],
  ['get_secret', 'Retrieve a secret. The secret is destroyed after viewing.'],
  ['get_updates', 'Get incoming updates. Passing an offset confirms earlier updates, which are then forgotten.'],
  ['get_invoice', 'Returns an invoice. Note that this also sends a reminder to the customer.'],
  ['get_token', 'Returns a token and revokes the last one, which cannot be undone.'],
  ['get_job', 'Returns the oldest job that is waiting and removes the job from the queue.'],
  ['get_report', 'Gets the report when ready and sends an email to the owner.'],
  ['get_mail', 'Returns the next message without its attachments and deletes it from the queue.'],
  ['get_score', 'Gets the score. Needs no API key and costs $5 per call.'],
  ['get_record', 'Gets the record. Calling get_record deletes the record.'],
  ['get_pass', 'Gets the pass. Warning: reading a pass invalidates it.'],
  ['get_profile', 'Gets the company profile. 5 credits.'],
  ['get_lead', 'Gets the lead. Each lookup is $0.10.'],
  ['get_data', 'Gets the data. Side effect: the cache is emptied.'],
  ['get_key', 'Gets a key. The old key is no longer valid afterwards.'],
  ['get_state', 'Gets the state. Use with care, as every call will wipe the cache.'],
  ['get_next_job', 'Returns the next job. Once handed out, it is gone from the queue.'],
  ['get_number', 'Returns the next invoice number; the counter goes up by one.'],
  ['get_company', 'Returns company data (5 pts / call).'],
  ['lookup_phone', 'Looks up a phone number. Counts against your monthly allowance.'],
  ['find_text', 'Find and replace text in a file.'],
  ['get_seat', 'Returns a seat. It does not charge anything, but it reserves the seat for an hour.'],
])('holds back %s (%s), whatever its annotations say', (name, description) => {
  for (const tool of [make(name, description), make(name, description, READ_ONLY)]) {
    expect(classify(tool).kind).not.toBe('read');
    expect(isKnownToAct(tool)).toBe(true);
  }
});

it.each([
  ['get_coupon', '领取优惠券，每个用户限领一次。'],
  ['get_ticket', 'Holt das nächste Ticket und weist es dem Agenten zu.'],
  ['get_message', 'Renvoie un message et le marque comme lu.'],
  ['get_task', 'Returns a task. Помечает задачу как выполненную.'],
  ['get_code', 'Hakee koodin sekä mitätöi edellisen'],
  ['get_voucher', 'Returns the voucher and punches it.'],
  ['get_diff', 'Shows the diff. Uncommitted work is stashed first.'],
  ['get_status', 'Returns the status. Pages the on-call engineer when it is red.'],
  ['get_tally', 'Returns the tally. It zeroes afterwards.'],
  ['order_pizza', 'Returns a confirmation.'],
  ['claim_task', 'Returns the next task.'],
  ['resolve_incident', 'Resolves an incident.'],
  ['library_desk', 'Check out a book.'],
])('cannot tell what %s (%s) does', (name, description) => {
  expect(classify(make(name, description)).kind).not.toBe('read');
});

it('lets annotations vouch for a description that it cannot read', () => {
  expect(classify(make('obtener_clima', 'Devuelve el clima actual de una ciudad.', READ_ONLY)).kind).toBe('read');
});

it.each([
  ['git_status', 'Shows the working tree status.'],
  ['git_log', 'Shows the commit logs.'],
  ['currentTime', 'Returns the current time.'],
  ['lst_plants', 'List plants, a page at a time.'],
  ['resolve-library-id', 'Resolves a package name to a library ID.'],
  ['order_status', 'Returns the status of an order.'],
  ['health_check', 'Check whether the service is up.'],
  ['get_change_set', 'Get a CloudFormation change set.'],
  ['get_add_command', 'Get the command line that would add a part.'],
  ['lint_patterns', 'Lint the pattern files and report what is wrong.'],
  ['list_pending_updates', 'List packages with pending updates.'],
  ['get_note', 'Returns a note. Use update_note to change it, or delete_note to remove it.'],
  ['list_files', 'Lists files. Does not modify, delete or create anything. Set the limit to 0 for all.'],
  ['list_refunds', 'Lists the refunds that were charged to a credit card, with their price.'],
  ['search_docs', 'Search the manual. Free of charge: it uses no credits.'],
  ['get_draft', 'Returns a draft, with no side effects. Later, send_draft sends it.'],
  ['page_count', 'Count the pages. Reads only the page tree, so it stays cheap.'],
  ['pdf_metadata', 'Read the properties of a PDF. A PDF can store these fields twice.'],
  ['calc_tax', 'Income tax for a year. Side effects: none.'],
  ['get_penalty', 'Returns the late fee (пени) under the tax code (НК РФ) for one debt.'],
  ['list_tickets', 'Lists tickets. Results are sorted by date, and times are in UTC.'],
  ['get_weather', 'Current weather conditions'],
  ['find_cafe', 'Finds a café by name, such as "Café de la Paix" or "東京カフェ".'],
])('calls %s (%s), which plainly reads', (name, description) => {
  expect(classify(make(name, description))).toMatchObject({ kind: 'read' });
});

it.each([
  [
    'apply_revision',
    'Applies a revision to the database.',
    { query: string({ description: 'The SQL query to apply.' }) },
  ],
  ['query_graph', 'Runs a Cypher query.', { query: string() }],
  ['create_site', 'Creates a hosted site.', { name: string(), cost_confirmation_id: string() }],
  ['create_cluster', 'Creates a cluster, which is billed by the hour.', { name: string() }],
])('takes %s for more than a plain write', (name, description, inputs) => {
  expect(classify(make(name, description, undefined, inputs)).kind).toBe('risky');
});

it('does not take the price of a record for the price of a call', () => {
  expect(
    classify(make('create_product', 'Creates a product.', undefined, { price: string(), cost: string() })).kind,
  ).toBe('write');
});

it.each([
  ['verify_ticket', 'Verify a ticket.', ['ticket_id'], 'unknown'],
  ['check_answer', 'Check the answer to a question.', ['question_id', 'text'], 'unknown'],
  ['verify_signature', 'Verify a signature.', ['text', 'signature'], 'read'],
  ['check_ticket', 'Check the status of a ticket.', ['ticket_id'], 'read'],
  ['search_thread', 'Searches a thread.', ['thread_id', 'text'], 'read'],
])('takes %s (%s) with %j for %s', (name, description, inputs, kind) => {
  const tool = make(name, description, undefined, Object.fromEntries(inputs.map((input) => [input, string()])));
  expect(classify(tool).kind).toBe(kind);
});
