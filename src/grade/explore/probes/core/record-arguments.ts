import { type JsonObject, leaves } from '../../../../base/json.js';
import { isKeyRole, topInputs } from '../../../../mcp/effects/roles.js';
import { subjectOf } from '../../../../mcp/effects/verbs.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import { type Draft, draftArguments, type Sources } from '../../arguments/draft.js';
import type { CreatedRecord } from './created-record.js';

interface AimOptions {
  /** The input that the config says takes the record's ID or key. */
  declaredKey: string | undefined;
  /** Further inputs to set. */
  fixed: JsonObject;
  sources: Sources;
  mark: () => string;
}

/** Arguments in which every key is this record's own, or `null` if the tool needs a key that we do not have. */
export function argumentsForRecord(
  tool: Tool,
  made: CreatedRecord,
  { declaredKey, fixed, sources: all, mark }: AimOptions,
): Draft | null {
  const handle = made.id?.value ?? made.key?.value;
  // `delete_key` is about keys by its name, and takes the key of `set_value` all the same.
  const sharesKey =
    !made.id &&
    [undefined, made.key?.name].includes(subjectOf(tool)) &&
    tool.fields.some(({ name }) => name === made.key?.name);
  const keyInput = declaredKey ?? (sharesKey ? made.key?.name : undefined);
  const byHandle = keyInput && handle !== undefined ? { [keyInput]: handle } : {};
  const include = topInputs(tool)
    .filter(({ role }) => role === 'id')
    .map(({ slot }) => slot.name);
  const sources = { ...all, facts: made.facts };
  const options = { mark, fixed: { ...byHandle, ...fixed } };
  const drafts = [draftArguments(tool, sources, options), draftArguments(tool, sources, { ...options, include })];
  // A title is no stand-in for an ID that the server assigns and that we could not prove.
  const guessesId = ({ inputs }: Draft): boolean =>
    !keyInput &&
    !made.id &&
    made.key?.role !== 'id' &&
    inputs.some(({ path, role }) => role === 'id' && /id$/i.test(path));
  const isOurs = (draft: Draft): boolean =>
    draft.valid &&
    !guessesId(draft) &&
    leaves(draft.arguments).some(
      ({ path, value }) =>
        !path.some((key) => key in fixed) && made.facts.some((fact) => String(fact.value) === String(value)),
    ) &&
    draft.inputs.every(({ origin, role }) => origin === 'own' || !isKeyRole(role));
  return drafts.find(isOurs) ?? null;
}
