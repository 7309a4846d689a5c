import { ownValue } from '../../base/json.js';
import type { Framework } from '../evidence/code.js';
import type { RuleId } from '../rules/index.js';
import { GO_SDK } from './go.js';
import { FASTMCP, PYTHON_SDK } from './python.js';
import type { Cookbook, Recipe, Topic } from './types.js';
import { TYPESCRIPT_SDK } from './typescript.js';

export const COOKBOOKS: Record<Framework, Cookbook> = {
  'typescript-sdk': TYPESCRIPT_SDK,
  'python-sdk': PYTHON_SDK,
  fastmcp: FASTMCP,
  'go-sdk': GO_SDK,
};

export const TOPICS: Partial<Record<RuleId, Topic>> = {
  'description-missing': 'description',
  'description-repeats-name': 'description',
  'annotations-missing': 'read-only',
  'read-marked-destructive': 'read-only',
  'hints-understated': 'destructive',
  'input-undescribed': 'input',
  'input-untyped': 'input',
  'boolean-schema': 'input',
  'failure-as-success': 'error',
  'miss-as-success': 'error',
  'stdout-noise': 'log',
  'result-too-large': 'page',
  'output-schema-draft-07': 'dialect',
  'result-null-list': 'empty-list',
};

export function recipeFor(framework: Framework, rule: string): (Recipe & { framework: string }) | undefined {
  const { title, recipes } = COOKBOOKS[framework];
  const topic = ownValue<Topic | undefined>(TOPICS, rule);
  const recipe = topic && recipes[topic];
  return recipe && { framework: title, ...recipe };
}
