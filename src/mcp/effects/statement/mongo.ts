import { isObject, type Json, type JsonObject, parseAnyDepth } from '../../../base/json.js';
import { wordSet } from '../../../base/words.js';
import { type Objection, READS, type StatementVerdict, unknown, writes } from './verdict.js';

const WRITING_STAGES = wordSet('$out $merge');
const READING_COMMANDS = wordSet('find aggregate count distinct listCollections listIndexes collStats dbStats');
/** A command that is named by an everyday word counts only beside the key that it needs. */
const WRITING_COMMANDS = [
  ['insert', 'documents'],
  ['update', 'updates'],
  ['delete', 'deletes'],
  ['mapReduce', 'out'],
  ...'findAndModify findandmodify bulkWrite dropDatabase createIndexes dropIndexes renameCollection collMod applyOps'
    .split(' ')
    .map((name) => [name]),
];
const STAGE_KEY = /(?<!\\)(?:["']|[{,]\s*)(\$out|\$merge)["']?\s*:/;
const SHELL_WRITE =
  /\.\s*((?:insert|update|delete|replace|drop|remove|save|create|rename|bulkWrite|find\w{0,3}And)\w*)\s*\(/;

function writeAmongKeys(value: JsonObject): Objection | null {
  const keys = Object.keys(value);
  const stage = keys.find((key) => WRITING_STAGES.has(key));
  if (stage) return writes(`it has the stage ${stage}`);
  const isDrop = keys.length === 1 && typeof value.drop === 'string';
  const [command] = isDrop ? keys : (WRITING_COMMANDS.find((needed) => needed.every((key) => key in value)) ?? []);
  return command ? writes(`it is the command ${command}`) : null;
}

function writeIn(value: Json | undefined): Objection | null {
  if (typeof value !== 'object' || value === null) return null;
  let found = isObject(value) ? writeAmongKeys(value) : null;
  for (const child of Object.values(value)) found ??= writeIn(child);
  return found;
}

const isStage = (value: Json): boolean => isObject(value) && Object.keys(value).every((key) => key.startsWith('$'));

function isReadingCommand(value: Json | undefined): boolean {
  if (!isObject(value)) return false;
  const [name = ''] = Object.keys(value);
  return name === 'explain' ? isReadingCommand(value.explain) : READING_COMMANDS.has(name);
}

/** Judges a pipeline, one of its stages or a command. */
export function judgeMongo(value: Json): StatementVerdict {
  const reads = isReadingCommand(value) || [value].flat().every(isStage);
  return writeIn(value) ?? (reads ? READS : unknown('it is not a pipeline or a command that is known to read'));
}

/** Looks at the text itself, since the shell's looser JSON does not parse and a repeated key hides its first value. */
export function writeInMongoText(text: string): Objection | null {
  const isShell = /^\s*(?:await\s+)?db\s*[.[]/.test(text);
  if (!isShell && !/^\s*[[{]/.test(text)) return null;
  const unescaped = text.replace(/\\(?:u([\da-f]{4})|x([\da-f]{2}))/gi, (_, long, short) =>
    String(parseAnyDepth(`"\\u${long ?? `00${short}`}"`)),
  );
  const [, stage] = STAGE_KEY.exec(unescaped) ?? [];
  if (stage) return writes(`it has the stage ${stage}`);
  const [, method] = (isShell && SHELL_WRITE.exec(text)) || [];
  return method ? writes(`it calls ${method}`) : null;
}
