import { formatNumber, percent } from '../base/text.js';
import type { ScoreSummary } from './workbench.js';

function figures({ grade, score, quality, tokens }: ScoreSummary): string[] {
  return [
    grade && score !== null ? `${grade} ${percent(score)}` : '-',
    quality?.toFixed(1) ?? '-',
    tokens === null ? '-' : formatNumber(tokens),
  ];
}

/** "score C 79% → A 93%, quality 8.1, tokens 900 → 600" */
export function scoreChange(before: ScoreSummary, after: ScoreSummary): string {
  const [was, now] = [figures(before), figures(after)];
  return ['score', 'quality', 'tokens']
    .map((name, index) => `${name} ${was[index] === now[index] ? '' : `${was[index]} → `}${now[index]}`)
    .join(', ');
}
