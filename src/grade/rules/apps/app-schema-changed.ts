import { unique } from '../../../base/lists.js';
import { listOf } from '../../../base/text.js';
import type { SchemaChange } from '../../infer/apps/types.js';
import { type AppHit, appRule } from '../core/app-rule.js';

interface Kind extends Pick<AppHit, 'severity' | 'fix'> {
  covers(change: SchemaChange): boolean;
  says(changes: SchemaChange[], apps: string): string;
}

const inputsOf = (changes: SchemaChange[]): string => listOf(unique(changes.map(({ path }) => path)));
const keywordsOf = (changes: SchemaChange[]): string => listOf(unique(changes.map(({ keyword }) => keyword)), 4);

/** A change belongs to the first kind that covers it. */
const KINDS: Record<string, Kind> = {
  root: {
    covers: ({ path }) => path === '',
    says: (changes, apps) => `has the root of its schema rewritten in ${apps} (${keywordsOf(changes)}).`,
    fix: 'Make the root a plain object that names every input, and say in the description which go together.',
  },
  input: {
    covers: ({ keyword }) => keyword === 'input' || keyword === 'enum',
    says: (changes, apps) =>
      `loses the ${changes.some(({ keyword }) => keyword === 'input') ? 'input' : 'choices of'} ${inputsOf(changes)} in ${apps}.`,
  },
  description: {
    covers: ({ keyword, path }) => keyword === 'description' && !/[.[]/.test(path),
    says: (changes, apps) => `loses the description of ${inputsOf(changes)} in ${apps}.`,
  },
  detail: {
    covers: ({ stated }) => !stated,
    says: (changes, apps) => `loses ${keywordsOf(changes)} from ${inputsOf(changes)} in ${apps}.`,
    severity: 'note',
    fix: "Say each limit, default and format that matters in the top-level input's description too.",
  },
};

export const appSchemaChanged = appRule({
  id: 'app-schema-changed',
  severity: 'warning',
  summary:
    'An app removed or rewrote part of an input schema. A lost input, list of choices or top-level description is a ' +
    'warning, and so is a rewritten root. A lost bound, default, pattern or format is a note, unless a description states it.',
  fix: 'Keep the schema small and flat, and give every input a type.',
  findIn: (app) =>
    (app.tools ?? []).flatMap(({ name, schemaChanges }) =>
      Object.entries(KINDS).flatMap(([cause, kind]): AppHit[] => {
        const changes = schemaChanges.filter(
          (change) => Object.values(KINDS).find(({ covers }) => covers(change)) === kind,
        );
        const [first] = changes;
        if (!first) return [];
        const { severity, fix } = kind;
        const evidence = `${first.keyword} ${first.change} at ${first.path || 'the root'}`;
        return [
          {
            tool: name,
            path: first.path || 'inputSchema',
            cause,
            severity,
            fix,
            evidence,
            size: changes.length,
            says: (apps) => kind.says(changes, apps),
          },
        ];
      }),
    ),
});
