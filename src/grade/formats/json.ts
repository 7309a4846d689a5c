import { printableJson } from '../../base/text.js';
import type { Report } from '../score/types.js';

export const formatJson = (report: Report): string => `${printableJson(report, 2)}\n`;
