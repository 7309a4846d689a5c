import type { Labels } from './labels.js';
import type { Finding } from './types.js';

type Place = Finding['places'][number];
type Verdict = 'true' | 'false' | 'unlabelled';

/** Each list holds one line for each fault or finding. */
export interface Tally {
  faults: Record<'found' | 'noted' | 'missed', string[]>;
  hardFaults: Tally['faults'];
  error: Record<Verdict, string[]>;
  warning: Record<Verdict, string[]>;
}

function fits({ tools, says }: { tools?: string[]; says?: string }, { tool, message, evidence }: Place): boolean {
  return (tools?.includes(tool ?? '') ?? true) && new RegExp(says ?? '', 'i').test(`${message}\n${evidence}`);
}

/** A finding that both modes give counts once. Its key cannot show that, since it changes with the number of tools. */
function merged(findings: Finding[]): Finding[] {
  const all: Finding[] = [];
  for (const finding of findings) {
    const tools = finding.places.map(({ tool }) => tool);
    const twin = all.find(
      ({ rule, severity, places }) =>
        rule === finding.rule && severity === finding.severity && places.some(({ tool }) => tools.includes(tool)),
    );
    if (twin) twin.places.push(...finding.places);
    else all.push({ ...finding, places: [...finding.places] });
  }
  return all;
}

const isCorrect = (rule: string, place: Place, labels: Labels): boolean | undefined =>
  labels.findings.find((one) => one.rule === rule && fits(one, place))?.correct;

/** One false place makes a finding false, and it is true only if every place is. Gives the places that decide. */
function verdictOf({ rule, places }: Finding, labels: Labels): [Verdict, Place[]] {
  const labelled = (correct: boolean | undefined): Place[] =>
    places.filter((place) => isCorrect(rule, place, labels) === correct);
  const [wrong, unknown] = [labelled(false), labelled(undefined)];
  if (wrong.length > 0) return ['false', wrong];
  return unknown.length > 0 || places.length === 0 ? ['unlabelled', unknown] : ['true', places];
}

export function tally(findings: Finding[], labels: Labels): Tally {
  const result: Tally = {
    faults: { found: [], noted: [], missed: [] },
    hardFaults: { found: [], noted: [], missed: [] },
    error: { true: [], false: [], unlabelled: [] },
    warning: { true: [], false: [], unlabelled: [] },
  };
  for (const fault of labels.faults) {
    const matches = findings.filter(
      ({ rule, places }) =>
        fault.rules.includes(rule) &&
        places.some((place) => fits(fault, place) && isCorrect(rule, place, labels) !== false),
    );
    const loud = matches.some(({ severity }) => severity !== 'note');
    const outcome = loud ? 'found' : matches.length > 0 ? 'noted' : 'missed';
    result.faults[outcome].push(fault.what);
    if (fault.hard) result.hardFaults[outcome].push(fault.what);
  }
  for (const finding of merged(findings)) {
    if (finding.severity === 'note') continue;
    const [verdict, places] = verdictOf(finding, labels);
    const tools = [...new Set(places.flatMap(({ tool }) => tool ?? []))];
    const where = tools.length > 0 ? ` (${tools.join(', ')})` : '';
    result[finding.severity][verdict].push(`${finding.rule}${where}: ${places[0]?.message ?? finding.message}`);
  }
  return result;
}
