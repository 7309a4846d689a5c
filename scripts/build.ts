import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { writePrebuiltFiles } from './prebuilt.js';

/** Packages that most runs never use. Each gets a file of its own, so that start-up does not have to parse it. */
const ON_DEMAND = [
  'zod',
  'yaml',
  'smol-toml',
  'jsonc-parser',
  'badge-maker',
  'semver',
  'node-forge',
  'undici',
  'ai',
  '@ai-sdk/anthropic',
  '@ai-sdk/google',
  '@ai-sdk/openai',
  '@ai-sdk/openai-compatible',
  '@agentclientprotocol/sdk',
  '@pydantic/genai-prices',
  '@vitest/expect',
  'tinyglobby',
  '@modelcontextprotocol/client',
  'graphql/language/parser.js',
  ...['postgresql', 'mysql', 'sqlite', 'transactsql'].map((dialect) => `node-sql-parser/build/${dialect}.js`),
];

/** Of those, the ones that a module which is always loaded imports. */
const ON_FIRST_USE = ['yaml'];

/** Parts of Node that take milliseconds to load, and that grading a stdio server never needs. */
const SLOW_BUILT_INS = ['node:http', 'node:https', 'node:http2', 'node:tls', 'node:dns/promises', 'node:zlib'];

const COMMON = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
} satisfies BuildOptions;

const vendorFile = (name: string): string => `vendor/${name.replace(/\W+/g, '-').replace(/^-/, '')}.cjs`;

/** An import would be hoisted to the top of the bundle. A require stays inside the module that needs it. */
const onDemand: Plugin = {
  name: 'on-demand',
  setup(bundler) {
    bundler.onResolve({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({ path, external: true }));
    bundler.onResolve({ filter: /^[@\w]/ }, ({ path }) =>
      [...ON_DEMAND, ...SLOW_BUILT_INS].includes(path) ? { path, namespace: 'on-demand' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'on-demand' }, async ({ path }) => {
      const loaded = `require('${SLOW_BUILT_INS.includes(path) ? path : `./${vendorFile(path)}`}')`;
      if (!ON_FIRST_USE.includes(path)) return { contents: `module.exports = ${loaded};` };
      const getters = Object.keys(await import(path)).map(
        (name) => `get ${name}() { return (it ??= ${loaded}).${name}; }`,
      );
      return { contents: `let it; module.exports = { ${getters.join(', ')} };` };
    });
  },
};

/** The licences of bundled packages ask that their notices travel with the code. */
function licenceNotices(bundles: Metafile[]): string {
  const paths = bundles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(paths.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}`;
  });
  return `${notices.join(`\n\n${'-'.repeat(72)}\n\n`)}\n`;
}

rmSync('dist', { recursive: true, force: true });
const bundles = await Promise.all([
  // One file for each entry point: Node takes longer to find and link thirty small files than to parse one large one.
  build({
    ...COMMON,
    entryPoints: {
      index: 'src/index.ts',
      harness: 'src/agents/specs/harnesses.ts',
      sandbox: 'src/agents/specs/sandboxes.ts',
    },
    outdir: 'dist',
    format: 'esm',
    external: ['jiti'],
    plugins: [onDemand],
    banner: {
      js: "import { createRequire as bannerRequire } from 'node:module'; const require = bannerRequire(import.meta.url);",
    },
  }),
  // CommonJS, since an ES module would load every part of Node that any command imports.
  build({
    ...COMMON,
    entryPoints: { cli: 'src/cli/launcher.ts', commands: 'src/cli/main.ts' },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    external: ['jiti'],
    plugins: [onDemand],
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__filename' },
    banner: { js: '"use strict";' },
  }),
  build({
    ...COMMON,
    platform: 'browser',
    target: 'es2023',
    minifyIdentifiers: true,
    entryPoints: { studio: 'src/studio/app/main.tsx' },
    outdir: 'dist',
  }),
  // These run in sandboxes, where no package.json says what kind of module they are.
  build({
    ...COMMON,
    entryPoints: { inside: 'src/agents/sandbox/inside.ts' },
    outdir: 'dist',
    format: 'esm',
    outExtension: { '.js': '.mjs' },
  }),
  build({ ...COMMON, entryPoints: ['src/mcp/proxy/bridge.ts'], outfile: 'dist/bridge.cjs' }),
  build({ ...COMMON, entryPoints: ['src/agents/sandbox/fetch-proxy.ts'], outfile: 'dist/fetch-proxy.cjs' }),
  ...ON_DEMAND.map((name) =>
    build({
      ...COMMON,
      stdin: {
        contents: ['node-forge', 'undici'].includes(name)
          ? `module.exports = require('${name}');`
          : `export * from '${name}';`,
        resolveDir: '.',
      },
      outfile: `dist/${vendorFile(name)}`,
      define: { 'import.meta.url': '__filename' },
    }),
  ),
]);
writeFileSync(
  'dist/THIRD-PARTY-LICENSES.txt',
  licenceNotices([...bundles.map(({ metafile }) => metafile), ...(await writePrebuiltFiles())]),
);
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.build.json'], {
  stdio: 'inherit',
});
chmodSync('dist/cli.cjs', 0o755);
