import { fromCommonUse } from './common.js';
import { fromContext } from './context.js';
import { fromDescription } from './description.js';
import { fromErrors } from './errors.js';
import { fromFolder } from './folder.js';
import { fromInvention } from './invention.js';
import { fromKept } from './kept.js';
import { fromReplies } from './replies.js';
import { fromSchema } from './schema.js';
import type { ValueSource } from './source.js';
import { fromStatements } from './statements.js';

/** Where a read gets a value that the user did not give, in the order in which they are tried. */
export const VALUE_SOURCES: ValueSource[] = [
  fromContext,
  fromSchema,
  fromStatements,
  fromKept,
  fromReplies,
  fromErrors,
  fromFolder,
  fromDescription,
  fromCommonUse,
  fromInvention,
];
