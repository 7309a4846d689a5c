import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { excerpt, plural } from '../../base/text.js';
import type { Answered, CallView, SentAgain } from '../types.js';
import { VERDICT_TONES } from './calls-page.js';
import { ask, isLive, useAction, useView } from './data.js';
import { Await, Back, Code, Dialog, duration, Problem, Sent, Tag, Text } from './parts.js';

const EXPECTS = {
  same: 'The test expects what this call answered.',
  error: 'This reply is a fault, so the test expects an error in its place.',
  success: 'This reply is a fault, so the test expects a success in its place.',
};

const testName = (tool: string, args: string): string =>
  `${tool} with ${excerpt(args.replaceAll('":', ': ').replace(/[{}"]/g, '').replace(/\s+/g, ' ').trim() || 'no arguments', 50)}`;

function Reply({ title, reply }: { title: string; reply: Answered }): VNode {
  const { ok, milliseconds, tokens, text, structured } = reply;
  return (
    <section class="card" aria-label={title}>
      <h2>
        {title} {!ok && <Tag tone="yellow">an error</Tag>}{' '}
        <span class="muted">
          {duration(milliseconds)}, {plural(tokens, 'token')}
        </span>
      </h2>
      {text === '' ? <p class="muted">It has no text.</p> : <Sent of={text} />}
      {structured !== null && (
        <details open={text === ''}>
          <summary>Structured content</summary>
          <Sent of={structured} />
        </details>
      )}
    </section>
  );
}

function Call({ call }: { call: CallView }): VNode {
  const { at, tool, verdict, purpose, because, sources } = call;
  const { act, error, busy } = useAction();
  const [args, setArgs] = useState(call.arguments);
  const [sent, setSent] = useState<{ args: string; reply: SentAgain } | null>(null);
  const [doubt, setDoubt] = useState<string | null>(null);
  const [isNaming, setNaming] = useState(false);
  const send = (isConfirmed: boolean): Promise<boolean> =>
    act('', async () => {
      const answer = await ask('send', tool, args, isConfirmed);
      if ('doubt' in answer) setDoubt(answer.doubt);
      else setSent({ args, reply: answer });
    });
  const save = (data: FormData): Promise<boolean> =>
    act(
      (path) => `The test is in ${path}.`,
      () => ask('saveTest', String(data.get('name')), sent ? null : at),
    );
  // A test expects a reply, so edited arguments must have got one.
  const hasReply = args === (sent?.args ?? call.arguments);
  return (
    <div class="columns">
      <form class="card" onSubmit={(event) => [event.preventDefault(), send(false)]}>
        <h2>
          <Text of={tool} /> {verdict && <Tag tone={VERDICT_TONES[verdict]}>{verdict}</Tag>}{' '}
          <span class="muted">{purpose}</span>
        </h2>
        {because && (
          <p>
            <Text of={because} />
          </p>
        )}
        <label>
          Arguments
          <textarea
            class="code"
            rows={Math.min(16, args.split('\n').length + 1)}
            value={args}
            readOnly={!isLive}
            spellcheck={false}
            onInput={(event) => setArgs(event.currentTarget.value)}
          />
        </label>
        <ul class="changes" aria-label="Where each value came from">
          {sources.map(({ path, source }) => (
            <li>
              <Code of={path} />{' '}
              <span class="muted">
                <Text of={source} />
              </span>
            </li>
          ))}
        </ul>
        {!doubt && !isNaming && <Problem text={error} />}
        {isLive && (
          <>
            <div class="buttons">
              <button type="submit" class="primary" aria-disabled={busy}>
                {busy ? 'Working…' : 'Send again'}
              </button>
              {hasReply && (
                <button type="button" onClick={() => setNaming(true)}>
                  Save as a test…
                </button>
              )}
            </div>
            <p class="muted">It is sent on a new connection, with no setup before it.</p>
          </>
        )}
      </form>
      <div>
        {sent && <Reply title="The new reply" reply={sent.reply} />}
        <Reply title={sent ? 'The earlier reply' : 'The reply'} reply={call} />
      </div>
      {doubt && (
        <Dialog
          title="Send this call?"
          confirm="Send it"
          error={error}
          busy={busy}
          onSubmit={() => send(true)}
          onClose={() => setDoubt(null)}
        >
          <p class="notice">
            <Text of={doubt} />
          </p>
          <Sent of={args} />
        </Dialog>
      )}
      {isNaming && (
        <Dialog title="Save as a test" confirm="Save" error={error} onSubmit={save} onClose={() => setNaming(false)}>
          <label>
            Name
            <input name="name" required defaultValue={testName(tool, args)} />
          </label>
          <p class="muted">
            {EXPECTS[(sent?.reply ?? call).owed ?? 'same']} Each later test run makes the call, even if it writes.
          </p>
        </Dialog>
      )}
    </div>
  );
}

export function CallPage({ at }: { at: number }): VNode {
  return (
    <>
      <Back to={['calls']}>All calls</Back>
      <Await view={useView('call', at)}>{(call) => <Call key={`${at} ${call.tool}`} call={call} />}</Await>
    </>
  );
}
