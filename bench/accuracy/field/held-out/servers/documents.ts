import { pypi } from '../../packages.js';
import { PROJECT } from '../../paths.js';
import type { FieldServer } from '../../types.js';
import { BASIC_MEMORY, NOTEBOOK, NOTES_ENV } from '../backends/notes.js';
import { addOfficeFiles, OFFICE_WRITERS } from '../backends/office.js';
import { crate, FASTMCP, MCP_2 } from '../packages.js';

export const DOCUMENT_SERVERS: FieldServer[] = [
  {
    name: 'basic-memory',
    packages: [BASIC_MEMORY],
    backends: [NOTEBOOK],
    command: ['basic-memory', 'mcp'],
    env: NOTES_ENV,
  },
  {
    name: 'excel-mcp-server-python',
    packages: [pypi('excel-mcp-server==2.2.2', MCP_2), OFFICE_WRITERS],
    setUp: addOfficeFiles,
    command: ['excel-mcp-server', 'stdio', '--allow-dir', PROJECT],
  },
  {
    name: 'office-word-mcp-server',
    packages: [pypi('office-word-mcp-server==1.1.11', ...FASTMCP), OFFICE_WRITERS],
    setUp: addOfficeFiles,
    command: ['word_mcp_server'],
  },
  {
    name: 'markitdown-mcp',
    packages: [pypi('markitdown-mcp==0.0.1a8', MCP_2), OFFICE_WRITERS],
    setUp: addOfficeFiles,
    command: ['markitdown-mcp'],
  },
  {
    name: 'rust-mcp-filesystem',
    packages: [crate('rust-mcp-filesystem@0.4.5'), OFFICE_WRITERS],
    setUp: addOfficeFiles,
    command: ['rust-mcp-filesystem', '--allow-write', PROJECT],
  },
];
