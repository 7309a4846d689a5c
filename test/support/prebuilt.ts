import { existsSync, mkdirSync } from 'node:fs';

/** The source reads its vocabulary and meta-schemas from dist/, so these alone are written if there is no build. */
export async function setup() {
  if (existsSync('dist/official')) return;
  mkdirSync('dist', { recursive: true });
  await (await import('../../scripts/prebuilt.js')).writePrebuiltFiles();
}
