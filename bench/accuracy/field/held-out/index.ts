// The servers that are set aside. Whoever works on the product reads only their totals, and nothing in this folder.
import type { FieldServer } from '../types.js';
import { CODE_SERVERS } from './servers/code.js';
import { DATA_SERVERS } from './servers/data.js';
import { DOCUMENT_SERVERS } from './servers/documents.js';

export const HELD_OUT: FieldServer[] = [...DOCUMENT_SERVERS, ...CODE_SERVERS, ...DATA_SERVERS];
