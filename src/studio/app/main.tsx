import { CallPage } from './call-page.js';
import { CallsPage } from './calls-page.js';
import { RulePage } from './rule-page.js';
import './style.css';
import { render, type VNode } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { Overview } from '../types.js';
import { AppsPage } from './apps-page.js';
import { AttemptPage } from './attempt-page.js';
import { isLive, linkTo, Refresh, useRoute, useView } from './data.js';
import { DraftBar } from './draft-bar.js';
import { Await, Text } from './parts.js';
import { RunPage } from './run-page.js';
import { RunsPage } from './runs-page.js';
import { ScorecardPage } from './scorecard-page.js';
import { ToolPage } from './tool-page.js';
import { ToolsPage } from './tools-page.js';

const PAGES = ['Scorecard', 'Tools', 'Calls', 'Apps', 'Runs'];
const POLL_MS = 1000;
const ANNOUNCEMENT_MS = 5000;

function Page({ route: [page, first, second], overview }: { route: string[]; overview: Overview }): VNode {
  if (page === 'tools')
    return first ? <ToolPage name={first} overview={overview} /> : <ToolsPage overview={overview} />;
  if (page === 'calls') return first ? <CallPage at={Number(first)} /> : <CallsPage overview={overview} />;
  if (page === 'rules') return <RulePage id={first ?? ''} />;
  if (page === 'apps') return <AppsPage tool={first} overview={overview} />;
  if (page !== 'runs') return <ScorecardPage overview={overview} />;
  if (first && second) return <AttemptPage run={first} id={second} />;
  return first ? <RunPage id={first} overview={overview} /> : <RunsPage overview={overview} />;
}

function Shell({ revision }: { revision: number }): VNode {
  const { refresh } = useContext(Refresh);
  const route = useRoute();
  const view = useView('overview');
  const main = useRef<HTMLElement>(null);
  const { server } = view.value?.card ?? {};
  const current = PAGES.find((page) => page.toLowerCase() === route[0]) ?? 'Scorecard';
  useEffect(() => {
    const timer = view.value?.running ? setTimeout(() => refresh(), POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [view.value]);
  // A link or a button that has gone takes the focus with it.
  useEffect(() => {
    if ((revision > 0 || route.length > 1) && document.activeElement === document.body)
      main.current?.focus({ preventScroll: true });
  }, [route.join(), view.value]);
  useEffect(() => {
    document.title = `${current} · mcp-assay`;
    if (current !== 'Apps') scrollTo(0, 0);
  }, [route.join()]);
  return (
    <>
      <header>
        <h1>
          mcp-assay{' '}
          {server && (
            <span class="muted">
              <Text of={[server.name, server.version].filter(Boolean).join(' ')} />
            </span>
          )}
        </h1>
        <nav aria-label="Pages">
          {PAGES.map((page) => (
            <a href={linkTo(page.toLowerCase())} aria-current={page === current ? 'page' : undefined}>
              {page}
            </a>
          ))}
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        <Await view={view}>
          {(overview) => (
            <>
              {['Scorecard', 'Tools'].includes(current) && (
                <DraftBar draft={overview.draft} showsScore={route.join() === 'tools'} />
              )}
              <Page route={route} overview={overview} />
            </>
          )}
        </Await>
      </main>
    </>
  );
}

function App(): VNode {
  const [revision, setRevision] = useState(0);
  const [announcement, announce] = useState<{ text: string } | null>(null);
  const refresh = (text?: string): void => {
    setRevision((count) => count + 1);
    if (text) announce({ text });
  };
  // A command in the terminal may have brought new results.
  useEffect(() => void (isLive && addEventListener('focus', () => refresh())), []);
  useEffect(() => {
    // The timer is cleared only after the next paint, so it can fire when a newer announcement is shown.
    const timer = setTimeout(() => announce((shown) => (shown === announcement ? null : shown)), ANNOUNCEMENT_MS);
    return () => clearTimeout(timer);
  }, [announcement]);
  return (
    <Refresh.Provider value={{ revision, refresh }}>
      <Shell revision={revision} />
      <p class="announcement" role="status">
        {announcement?.text}
      </p>
    </Refresh.Provider>
  );
}

render(<App />, document.getElementById('app') as HTMLElement);
