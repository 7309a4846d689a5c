import { join } from 'node:path';
import { writeFiles } from '../../files.js';
import { bin } from '../../install.js';
import { pypi } from '../../packages.js';
import { PROJECT } from '../../paths.js';
import { exec } from '../../processes.js';
import type { Package } from '../../types.js';
import { WRITE_REPORT, WRITE_WORKBOOK } from '../seeds/documents.js';
import { AUTHORS, BOOKS } from '../seeds/library.js';
import { OFFICE_FILES } from '../seeds/projects.js';

/** List it among the packages of a server that is set up by `addOfficeFiles`. */
export const OFFICE_WRITERS: Package = pypi('python-docx==1.2.0', 'openpyxl==3.1.5');

const write = (script: string, name: string, data: object): Promise<string> =>
  exec(bin(OFFICE_WRITERS, 'python'), ['-c', script, join(PROJECT, name)], { input: JSON.stringify(data) });

/** Puts a report, a workbook and some text files in the project. */
export async function addOfficeFiles(): Promise<void> {
  writeFiles(PROJECT, OFFICE_FILES);
  await write(WRITE_WORKBOOK, 'library.xlsx', { Books: BOOKS, Authors: AUTHORS });
  await write(WRITE_REPORT, 'report.docx', BOOKS.slice(0, 120));
}
