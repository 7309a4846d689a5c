import type { Grade, Report } from '../score/types.js';

const COLORS: Record<Grade, string> = { A: 'brightgreen', B: 'green', C: 'yellow', D: 'orange', F: 'red' };

/** An SVG that holds the letter alone, so that a committed badge changes only when the grade does. */
export async function formatBadge({ grade }: Report): Promise<string> {
  const { makeBadge } = await import('badge-maker');
  return `${makeBadge({ label: 'MCP grade', message: grade ?? 'not graded', color: grade ? COLORS[grade] : 'lightgrey' })}\n`;
}
