import { join } from 'node:path';
import { writeFiles } from '../files.js';
import { SCRATCH } from '../paths.js';
import { exec } from '../processes.js';
import type { Row } from '../shop.js';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = 'application/vnd.openxmlformats';

const column = (index: number): string => String.fromCharCode(65 + index);

function cell(value: Row[string], at: string): string {
  if (typeof value === 'number') return `<c r="${at}"><v>${value}</v></c>`;
  return value === null ? '' : `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
}

const relation = (type: string, target: string): string =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">
  <Relationship Id="rId1" Type="${RELATIONS}/${type}" Target="${target}"/></Relationships>`;

/** The smallest .xlsx file that holds the rows under a line of headings. */
export async function writeWorkbook(path: string, sheet: string, rows: Row[]): Promise<void> {
  const headings = Object.keys(rows[0] ?? {});
  const lines = [headings, ...rows.map((row) => Object.values(row))].map((values, index) => {
    const cells = values.map((value, at) => cell(value, `${column(at)}${index + 1}`));
    return `<row r="${index + 1}">${cells.join('')}</row>`;
  });
  const parts = join(SCRATCH, 'workbook');
  writeFiles(parts, {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">
      <Default Extension="rels" ContentType="${TYPE}-package.relationships+xml"/>
      <Override PartName="/xl/workbook.xml" ContentType="${TYPE}-officedocument.spreadsheetml.sheet.main+xml"/>
      <Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPE}-officedocument.spreadsheetml.worksheet+xml"/>
      </Types>`,
    '_rels/.rels': relation('officeDocument', 'xl/workbook.xml'),
    'xl/_rels/workbook.xml.rels': relation('worksheet', 'worksheets/sheet1.xml'),
    'xl/workbook.xml': `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}">
      <sheets><sheet name="${sheet}" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/worksheets/sheet1.xml': `<worksheet xmlns="${MAIN}">
      <dimension ref="A1:${column(headings.length - 1)}${lines.length}"/><sheetData>${lines.join('')}</sheetData>
      </worksheet>`,
  });
  await exec('python3', ['-m', 'zipfile', '--create', path, '[Content_Types].xml', '_rels', 'xl'], { cwd: parts });
}
