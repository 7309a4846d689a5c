import type { Tool } from '../../../../mcp/protocol/tool.js';
import type { InputModel } from '../../../infer/model/inputs.js';
import type { Outcomes } from './context.js';
import type { Pairing } from './pairing.js';
import type { ReadFixture } from './read-fixture.js';
import type { RecordFixture } from './record-fixture.js';
import type { ProbeSettings } from './settings.js';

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

/** Runs once for each input of a read that it is about, after the probes that write. */
export interface InputProbe<Id extends string = string> extends Probe<Id> {
  kind: 'input';
  inputs(tool: Tool, settings: ProbeSettings): InputModel[];
  run(fixture: ReadFixture, input: InputModel): Promise<Outcomes<NoInfer<Id>>>;
}

/** Runs once for each read tool, after those that are about its inputs. */
export interface ReadProbe<Id extends string = string> extends Probe<Id> {
  kind: 'read';
  /** Set for one that must not overlap with any other call. */
  isAlone?: true;
  run(fixture: ReadFixture): Promise<Outcomes<NoInfer<Id>>>;
}

/** Runs on each writer that may be probed, with records of its own. */
export interface WriteProbe<Id extends string = string> extends Probe<Id> {
  kind: 'write';
  /** Set for the probe that finds which tool reads a record back. The others cannot run without that. */
  findsReader?: true;
  tools(pairing: Pairing): Tool[];
  run(fixture: RecordFixture, tool: Tool): Promise<Outcomes<NoInfer<Id>>>;
}

export const inputProbe = <const Id extends string = never>(probe: Omit<InputProbe<Id>, 'kind'>): InputProbe<Id> => ({
  ...probe,
  kind: 'input',
});

export const readProbe = <const Id extends string = never>(probe: Omit<ReadProbe<Id>, 'kind'>): ReadProbe<Id> => ({
  ...probe,
  kind: 'read',
});

export const writeProbe = <const Id extends string = never>(probe: Omit<WriteProbe<Id>, 'kind'>): WriteProbe<Id> => ({
  ...probe,
  kind: 'write',
});
