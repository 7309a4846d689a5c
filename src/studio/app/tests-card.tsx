import type { VNode } from 'preact';
import type { TestResult } from '../../grade/evidence/types.js';
import { locationText, testSummary, withOutcome } from '../../grade/formats/test-summary.js';
import { Tag, Text } from './parts.js';

const TONES = { fail: 'red', skipped: 'yellow', pass: 'green' } as const;

export function TestsCard({ tests }: { tests: TestResult[] }): VNode {
  return (
    <section class="card">
      <h2>Tests: {testSummary(tests)}</h2>
      {(['fail', 'skipped', 'pass'] as const)
        .flatMap((outcome) => withOutcome(tests, outcome))
        .map((test) => (
          <div>
            <p>
              <Tag tone={TONES[test.outcome]}>{test.outcome}</Tag> <Text of={test.name} />{' '}
              <span class="muted">
                <Text of={`${locationText(test)} ${test.message ?? ''}`} />
              </span>
            </p>
            {test.diff.length > 0 && (
              <pre>
                <Text of={test.diff.join('\n')} />
              </pre>
            )}
          </div>
        ))}
    </section>
  );
}
