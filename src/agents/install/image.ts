import { APPS } from '../apps/index.js';

/** The image of the container sandbox: the five apps at the versions that we test, on a Node that suits them all. */
export function dockerfile(): string {
  const packages = Object.values(APPS).map((app) => `${app.package}@${app.testedVersion}`);
  return [
    'FROM docker.io/library/node:22-bookworm-slim',
    'RUN apt-get update \\',
    ' && apt-get install --yes --no-install-recommends ca-certificates curl git python3 ripgrep \\',
    ' && rm -rf /var/lib/apt/lists/*',
    `RUN npm install --global --no-audit --no-fund \\\n      ${packages.join(' \\\n      ')} \\`,
    ' && npm cache clean --force',
    'USER node',
    '',
  ].join('\n');
}
