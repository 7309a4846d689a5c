import type { Report } from '../score/types.js';
import type { Grade } from '../score/weights.js';
import { gradeLabel } from './grade.js';

const COLORS: Record<Grade, string> = { A: 'brightgreen', B: 'green', C: 'yellow', D: 'orange', F: 'red' };

/** An SVG that holds the letter alone, so that a committed badge changes only when the grade does. */
export async function formatBadge(report: Report): Promise<string> {
  const { grade } = report;
  const { makeBadge } = await import('badge-maker');
  return `${makeBadge({ label: 'MCP grade', message: gradeLabel(report), color: grade ? COLORS[grade] : 'lightgrey' })}\n`;
}
