import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder with these files in it, removed when the test ends. */
export function folder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'assay-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(
      join(root, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return root;
}

export const file = (name, content) => join(folder({ [name]: content }), name);

export const object = (properties = {}, required = []) => ({ type: 'object', properties, required });
export const string = (extra = {}) => ({ type: 'string', description: 'A value for the test.', ...extra });
export const integer = (extra = {}) => ({ ...string(extra), type: 'integer' });

/** A read tool with nothing wrong, unless `overrides` puts it there. */
export function tool(name, overrides = {}) {
  const description = `Returns the stored ${name.replace(/[_-]/g, ' ')} entries, newest first.`;
  return { name, description, inputSchema: object(), annotations: { readOnlyHint: true }, ...overrides };
}

export function writer(name, description, inputSchema, overrides = {}) {
  return { name, description, inputSchema, annotations: { readOnlyHint: false }, ...overrides };
}

export function listing(tools, extra = {}) {
  return {
    kind: 'file',
    path: file('listing.json', { serverInfo: { name: 'fixture', version: '1' }, tools, ...extra }),
  };
}

function source(value) {
  if (typeof value === 'function') return value.toString();
  if (Array.isArray(value)) return `[${value.map(source).join(',')}]`;
  if (value === null || typeof value !== 'object') return String(JSON.stringify(value));
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}:${source(inner)}`)}}`;
}

/**
 * A real stdio server. Functions in `spec` are copied into its process, so they are arrow functions that use only their
 * parameters and text, json, both, refuse, send, spawn and appendFileSync.
 */
export function server(spec) {
  const root = folder();
  const [script, log] = [join(root, 'server.mjs'), join(root, 'log.jsonl')];
  const runtime = new URL('./scripted-server.mjs', import.meta.url).href;
  writeFileSync(
    script,
    `import { spawn } from 'node:child_process';
     import { appendFileSync } from 'node:fs';
     import { both, json, refuse, send, serve, text } from ${JSON.stringify(runtime)};
     serve(${source(Array.isArray(spec) ? { tools: spec } : spec)}, ${JSON.stringify(log)});`,
  );
  const entries = () =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .trim()
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line))
      : [];
  return {
    kind: 'stdio',
    command: process.execPath,
    args: [script],
    script,
    line: `'${process.execPath}' '${script}'`,
    entries,
    pids: () => entries().flatMap(({ started }) => started ?? []),
    calls: (name) =>
      entries()
        .filter(({ method, params }) => method === 'tools/call' && (!name || params.name === name))
        .map(({ params: { _meta, ...call } }) => call),
  };
}

/** A zombie has ended, and only waits for a parent to notice. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const rulesOf = (report, severities = ['error', 'warning']) =>
  report.findings.filter(({ severity }) => severities.includes(severity)).map(({ rule }) => rule);
export const findingOf = (report, rule) => report.findings.find((finding) => finding.rule === rule);
