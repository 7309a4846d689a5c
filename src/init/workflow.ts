import { join, relative, sep } from 'node:path';
import { stringify } from 'yaml';
import { isFile, readOwnText } from '../base/files.js';

/** The steps that make the server in this folder ready to start. */
function setUpSteps(folder: string): object[] {
  const has = (name: string): boolean => isFile(join(folder, name));
  const pip = has('requirements.txt') ? '-r requirements.txt' : '.';
  const python = has('uv.lock')
    ? 'pip install uv && uv sync --locked'
    : `python -m venv .venv && .venv/bin/pip install ${pip} && echo "$PWD/.venv/bin" >> "$GITHUB_PATH"`;
  return [
    ...(has('package.json') ? [{ run: has('package-lock.json') ? 'npm ci' : 'npm install' }] : []),
    ...(has('pyproject.toml') || has('requirements.txt')
      ? [{ uses: 'actions/setup-python@v6', with: { 'python-version': '3.13' } }, { run: python }]
      : []),
    ...(has('go.mod')
      ? [{ uses: 'actions/setup-go@v6', with: { 'go-version': 'stable' } }, { run: 'go build ./...' }]
      : []),
  ];
}

export const dependsOnAssay = (folder: string): boolean =>
  isFile(join(folder, 'package.json')) && /"mcp-assay"\s*:/.test(readOwnText(join(folder, 'package.json')));

/** A GitHub workflow that tests the server in `folder` on each pull request. */
export function workflowText(folder: string, root: string): string {
  const way = relative(root, folder).replaceAll(sep, '/');
  const test = dependsOnAssay(folder)
    ? [{ run: 'npx --no mcp-assay test --markdown "$GITHUB_STEP_SUMMARY"' }]
    : [{ uses: 'OWNER/mcp-assay@main', ...(way && { with: { 'working-directory': way } }) }];
  const steps = [
    { uses: 'actions/checkout@v5' },
    { uses: 'actions/setup-node@v5', with: { 'node-version': 22 } },
    ...setUpSteps(folder),
    ...test,
  ];
  const job = { 'runs-on': 'ubuntu-latest', ...(way && { defaults: { run: { 'working-directory': way } } }), steps };
  return stringify(
    { name: 'MCP tests', on: 'pull_request', permissions: { contents: 'read' }, jobs: { assay: job } },
    { lineWidth: 0 },
  );
}
