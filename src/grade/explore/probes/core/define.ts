import type { Tool } from '../../../../mcp/protocol/tool.js';
import type { Pairing } from './pairing.js';
import type { ProbeContext, ProbeOutcome } from './probe.js';
import type { RecordFixture } from './record-fixture.js';

/** A rule that reports the failures which a probe gives under its ID. */
export interface ProbeRule<Id extends string> {
  id: Id;
  severity: 'error' | 'warning';
  summary: string;
  fix: string;
  /** What shows the fault, where the tool's last answer does not. */
  evidence?: string;
}

interface Probe<Id extends string> {
  name: string;
  /** Among the probes of its kind, the lowest runs first. */
  order: number;
  rules: ProbeRule<Id>[];
}

/** Runs on each read tool, after the probes that write. `run` gives `null` where it does not apply. */
export interface ReadProbe<Id extends string = string> extends Probe<Id> {
  kind: 'read';
  run(context: ProbeContext, tool: Tool): Promise<ProbeOutcome | null>;
}

/** Runs on each writer that may be probed, with records of its own. */
export interface WriteProbe<Id extends string = string> extends Probe<Id> {
  kind: 'write';
  /** Set for the probe that finds which tool reads a record back. The others cannot run without that. */
  findsReader?: true;
  tools(pairing: Pairing): Tool[];
  run(fixture: RecordFixture, tool: Tool): Promise<ProbeOutcome | null>;
}

export const readProbe = <const Id extends string>(probe: Omit<ReadProbe<Id>, 'kind'>): ReadProbe<Id> => ({
  ...probe,
  kind: 'read',
});

export const writeProbe = <const Id extends string>(probe: Omit<WriteProbe<Id>, 'kind'>): WriteProbe<Id> => ({
  ...probe,
  kind: 'write',
});
