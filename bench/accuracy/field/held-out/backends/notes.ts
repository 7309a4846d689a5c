import { join } from 'node:path';
import { snapshotFiles, writeFiles } from '../../files.js';
import { bin } from '../../install.js';
import { dataFolder } from '../../paths.js';
import { exec } from '../../processes.js';
import type { Backend, Package } from '../../types.js';
import { MCP_2, pypiOn312 } from '../packages.js';
import { NOTES } from '../seeds/projects.js';

const FOLDER = join(dataFolder('notes'), 'notes');

const WHOLE = pypiOn312('basic-memory==0.24.1', 'fastmcp==4.1.3', MCP_2);

/** Search by meaning downloads a model. Without sqlite-vec the server keeps to search by text. */
export const BASIC_MEMORY: Package = {
  ...WHOLE,
  id: `${WHOLE.id}+text`,
  async install(folder) {
    await WHOLE.install(folder);
    await exec(join(folder, 'bin/python'), ['-m', 'pip', 'uninstall', '--quiet', '--yes', 'sqlite-vec']);
  },
};

export const NOTES_ENV: Record<string, string> = {
  BASIC_MEMORY_HOME: FOLDER,
  BASIC_MEMORY_CONFIG_DIR: join(dataFolder('notes'), 'index'),
  BASIC_MEMORY_AUTO_UPDATE: 'false',
};

/** Markdown notes, indexed beforehand so that the first call already finds them. */
export const NOTEBOOK: Backend = {
  name: 'notes',
  packages: [BASIC_MEMORY],
  async seed() {
    writeFiles(FOLDER, NOTES);
    await exec(bin(BASIC_MEMORY, 'basic-memory'), ['reindex', '--search'], { env: NOTES_ENV });
  },
  snapshot: async () => snapshotFiles(FOLDER),
};
