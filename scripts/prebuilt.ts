import { writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import standalone from 'ajv/dist/standalone/index.js';
import { build, type Metafile } from 'esbuild';
import ranks from 'gpt-tokenizer/bpeRanks/o200k_base';
import { packVocabulary } from '../src/base/tokens/vocabulary.js';
import { officialValidators } from './official-schemas.js';

const OPTIONS = { strict: false, validateFormats: false, verbose: true, code: { source: true } };
const META_SCHEMAS: [dialect: string, ajv: Ajv, id: string][] = [
  ['2020-12', new Ajv2020(OPTIONS), 'https://json-schema.org/draft/2020-12/schema'],
  ['draft-07', new Ajv(OPTIONS), 'http://json-schema.org/draft-07/schema'],
];

/** Does at build time what would otherwise cost every run about half a second. Returns what was bundled. */
export async function writePrebuiltFiles(): Promise<Metafile[]> {
  writeFileSync(
    'dist/o200k.bin',
    packVocabulary(ranks.map((token) => (typeof token === 'string' ? Buffer.from(token) : Uint8Array.from(token)))),
  );
  const sources = [
    ...META_SCHEMAS.map(([dialect, ajv, id]) => [`meta-schema-${dialect}`, standalone.default(ajv, ajv.getSchema(id))]),
    ...(await officialValidators()),
  ];
  const bundles = sources.map(([name, contents = '']) =>
    build({
      stdin: { contents, resolveDir: '.' },
      outfile: `dist/${name}.cjs`,
      bundle: true,
      minify: true,
      platform: 'node',
      metafile: true,
    }),
  );
  return (await Promise.all(bundles)).map(({ metafile }) => metafile);
}
