import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isSeq, parseDocument } from 'yaml';
import { readText } from '../base/files.js';
import { writeAtomically } from '../base/write.js';
import { testsFilesIn } from '../grade/suite/find.js';
import { loadSuite } from '../grade/suite/load.js';
import type { Expectation } from '../grade/suite/schema.js';
import { type SeenCall, stepsFor } from './steps.js';

const NEW_FILE = 'mcp-assay.tests.yaml';

/** Adds a call to the project's first tests file, and resolves to its path. By default the test expects what was answered. */
export async function addTest(folder: string, name: string, call: SeenCall, expect?: Expectation): Promise<string> {
  const [path = join(folder, NEW_FILE)] = testsFilesIn(folder).sort();
  const source = { path, isTrusted: true };
  // Nothing is added to a file that has a mistake, and none is added to a file.
  if (existsSync(path)) await loadSuite(source);
  const document = parseDocument(existsSync(path) ? readText(path) : '');
  if (!isSeq(document.get('tests'))) document.set('tests', document.createNode([]));
  const steps = stepsFor([call], resolve(folder), 'values').map((step) => ({ ...step, expect: expect ?? step.expect }));
  document.addIn(['tests'], document.createNode({ name, steps }));
  const text = document.toString({ lineWidth: 0 });
  await loadSuite(source, text);
  writeAtomically(path, text);
  return path;
}
