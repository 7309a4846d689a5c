import type { VNode } from 'preact';
import { useView } from './data.js';
import { SEVERITY_TONES } from './findings.js';
import { Await, Back, Code, Sent, Tag, Text } from './parts.js';

/** A rule's words mark their code as Markdown does. */
const Prose = ({ of }: { of: string }): VNode => (
  <>{of.split('`').map((part, at) => (at % 2 ? <Code of={part} /> : <Text of={part} />))}</>
);

export function RulePage({ id }: { id: string }): VNode {
  return (
    <>
      <Back to={['scorecard']}>The scorecard</Back>
      <Await view={useView('rule', id)}>
        {({ severity, summary, fix, example }) => (
          <section class="card">
            <h2>
              <Code of={id} /> <Tag tone={SEVERITY_TONES[severity]}>{severity}</Tag>
            </h2>
            <p>
              <Prose of={summary} />
            </p>
            <p>
              <strong>Fix:</strong> <Prose of={fix} />
            </p>
            {example && (
              <div class="pair">
                <div>
                  <h3>Bad</h3>
                  <Sent of={example.bad} />
                </div>
                <div>
                  <h3>Good</h3>
                  <Sent of={example.good} />
                </div>
              </div>
            )}
          </section>
        )}
      </Await>
    </>
  );
}
