import { hasHints, type Tool } from '../../mcp/protocol/tool.js';
import type { RuleId } from '../rules/index.js';

export interface QualityCheck {
  id: string;
  title: string;
  weight: number;
  /** A finding of any of these rules fails the check, or the share of it that the finding names. */
  rules: RuleId[];
  appliesTo?: (tool: Tool) => boolean;
}

const check = (
  id: string,
  weight: number,
  title: string,
  rules: RuleId[],
  appliesTo?: QualityCheck['appliesTo'],
): QualityCheck => ({
  id,
  title,
  weight,
  rules,
  appliesTo,
});

// What is not there at all cannot pass the checks on it.
const described = (rule: RuleId): RuleId[] => [rule, 'description-missing'];
const inputs = (...rules: RuleId[]): RuleId[] => [...rules, 'input-schema-missing'];
const hasInputs = (tool: Tool): boolean => tool.fields.length > 0;

export const ANNOTATION_RULES: RuleId[] = ['read-only-contradicted', 'hints-understated', 'read-marked-destructive'];

/** These count toward annotation accuracy, and not toward quality, which reads the listing alone. */
export const PROVED_ANNOTATION_RULES: RuleId[] = ['probe-read-only', 'probe-idempotence'];

export const TOOL_CHECKS: QualityCheck[] = [
  check('name-characters', 3, 'Name has only letters, digits, _ and -', ['name-characters']),
  check('name-distinct', 3, 'Name is unique', ['name-duplicate']),
  check('name-length', 2, "Name fits behind an app's prefix", ['name-too-long']),
  check('name-verb', 2, 'Name has a verb', ['name-without-verb']),
  check('description-written', 4, 'Description exists', ['description-missing']),
  check('description-informative', 3, 'Description adds to the name', described('description-repeats-name')),
  check('description-length', 2, 'Description is within its budget', [
    ...described('description-long'),
    'description-cut',
  ]),
  check('description-not-route', 2, 'Description is more than a route', described('description-is-route')),
  check('description-purpose', 2, 'Description gives a purpose', described('description-without-purpose')),
  check('description-lead', 1, 'Description opens with its point', described('description-weak-lead')),
  check('description-plain', 1, 'Description has no markup', [
    ...described('description-markup'),
    'invisible-characters',
  ]),
  check('inputs-described', 4, 'Inputs have descriptions', inputs('input-undescribed'), hasInputs),
  check(
    'inputs-typed',
    2,
    'Inputs have types',
    inputs('input-untyped', 'array-items-missing', 'ref-dangling', 'schema-invalid', 'map-admits-no-keys'),
    hasInputs,
  ),
  check(
    'inputs-required',
    2,
    'Required inputs are marked',
    inputs('required-unmarked', 'required-undeclared'),
    hasInputs,
  ),
  check('inputs-shallow', 1, 'Inputs are shallow', inputs('input-deep'), hasInputs),
  check('annotations-agree', 1, 'Annotations match the description', ANNOTATION_RULES, hasHints),
  check('definition-compact', 1, 'Definition is compact', ['definition-large', 'definitions-unused']),
];

export const SERVER_CHECKS: QualityCheck[] = [
  check('names-consistent', 1, 'Names share one convention', ['names-inconsistent']),
  check('tools-distinct', 1, 'Tools can be told apart', ['tools-alike']),
  check('tool-count', 1, 'Tool count suits the listing mode', ['tool-count-high']),
  check('listing-size', 1, 'Listing is within its budget', ['listing-too-large']),
];

/** How much of the tools' figure is their weakest one. The rest is their mean. */
export const WEAKEST_TOOL_WEIGHT = 0.3;

/** No agent can call a tool with one of these, however good its words are. */
export const UNUSABLE_RULES: RuleId[] = ['input-schema-missing', 'tool-malformed'];
export const UNUSABLE_QUALITY = 3;

export const PART_WEIGHTS = {
  definitions: 0.35,
  validCalls: 0.3,
  invalidCalls: 0.15,
  cost: 0.2,
  effects: 0.3,
};

/** The share of what is left of a part that one rule takes: `base`, plus `spread` times the share of the tools that it hits. */
export const PENALTIES = {
  definitions: { error: { base: 0.1, spread: 0.2 }, warning: { base: 0.02, spread: 0.03 } },
  cost: { error: { base: 0.4, spread: 0.2 }, warning: { base: 0.12, spread: 0.06 } },
};

/** What a call still earns when it passed but drew a warning. */
export const WARNED_CALL_CREDIT = 0.5;

export const GRADES = ['A', 'B', 'C', 'D', 'F'] as const;
export type Grade = (typeof GRADES)[number];
export const GRADE_FLOORS: Record<Grade, number> = { A: 0.9, B: 0.8, C: 0.7, D: 0.6, F: 0 };
