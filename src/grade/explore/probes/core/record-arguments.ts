import { type JsonObject, leaves } from '../../../../base/json.js';
import { stemsOf } from '../../../../base/words.js';
import { isKeyRole, topInputs } from '../../../../mcp/effects/roles.js';
import { classify } from '../../../../mcp/effects/tool-class.js';
import { subjectOf } from '../../../../mcp/effects/verbs.js';
import { inputNodes, type Tool } from '../../../../mcp/protocol/tool.js';
import { inputsFor } from '../../../infer/model/inputs.js';
import { draftWrite, type WriteDraft } from '../../arguments/write-draft.js';
import type { CreatedRecord } from '../../calls/created-record.js';
import type { Knowledge } from '../../values/knowledge.js';

interface AimOptions {
  /** The input that is known to take the record's ID or key. */
  declaredKey: string | undefined;
  /** Further inputs to set. */
  fixed: JsonObject;
  knowledge: Knowledge;
  mark: () => string;
}

/** Whether a marked value went into a free-form object, as a column of a row does. */
export const isColumn = ({ tool }: CreatedRecord, name: string): boolean =>
  !inputNodes(tool).some((node) => node.name === name);

/** For a tool that picks rows by conditions, those that only this row meets, by the name of the input that takes them. */
export function conditionsFor(tool: Tool, made: CreatedRecord): JsonObject | null {
  const input = inputsFor(tool, 'filter').find(({ slot }) => slot.type === 'object');
  const [column] = made.values;
  return input && column && isColumn(made, column.name) ? { [input.slot.name]: { [column.name]: column.value } } : null;
}

/** Arguments in which every key is this record's own, or `null` if the tool needs a key that we do not have. */
export function argumentsForRecord(
  tool: Tool,
  made: CreatedRecord,
  { declaredKey, fixed, knowledge, mark }: AimOptions,
): WriteDraft | null {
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
  const options = {
    mark,
    own: [...made.facts, ...made.parents],
    scope: made.scope,
    fixed: { ...byHandle, ...conditionsFor(tool, made), ...fixed },
  };
  const drafts = [draftWrite(tool, knowledge, options), draftWrite(tool, knowledge, { ...options, include })];
  // A title is no stand-in for an ID that the server assigns and that we could not prove.
  const guessesId = ({ inputs, chosen }: WriteDraft): boolean =>
    !keyInput &&
    !made.id &&
    made.key?.role !== 'id' &&
    inputs.some(
      ({ path, role, origin }) =>
        role === 'id' &&
        /id$/i.test(path) &&
        origin !== 'entered' &&
        !made.parents.some((fact) => fact === chosen.get(path)?.fact),
    );
  const picksIt = ({ inputs, chosen }: WriteDraft): boolean =>
    Boolean(keyInput ?? conditionsFor(tool, made)) ||
    inputs.every(({ origin }) => origin !== 'entered') ||
    [...chosen.values()].some(({ fact }) => fact?.isHandle);
  const isOurs = (draft: WriteDraft): boolean =>
    draft.valid &&
    picksIt(draft) &&
    !guessesId(draft) &&
    leaves(draft.arguments).some(
      ({ path, value }) =>
        !path.some((key) => key in fixed) && made.facts.some((fact) => String(fact.value) === String(value)),
    ) &&
    draft.inputs.every(({ origin, role }) => origin === 'own' || origin === 'entered' || !isKeyRole(role));
  return drafts.find(isOurs) ?? asCreated(tool, made, knowledge, mark);
}

/** A child with no ID, such as a link or a tag, is deleted by naming it as it was made. Every value is a mark of ours. */
function asCreated(tool: Tool, made: CreatedRecord, knowledge: Knowledge, mark: () => string): WriteDraft | null {
  const [only, other] = [...made.values, ...(made.key ? [made.key] : [])];
  if (made.id || !only || classify(tool).action !== 'delete' || subjectOf(tool) !== subjectOf(made.tool)) return null;
  const sent = leaves(made.call.arguments).map(({ path, value }) => [
    path.findLast((key) => typeof key === 'string'),
    value,
  ]);
  const ofKind = inputNodes(tool).filter(({ name }) => !other && stemsOf(name ?? '').join() === subjectOf(tool));
  const fixed = Object.fromEntries([...ofKind.map(({ name }) => [name, only.value]), ...sent]);
  const draft = draftWrite(tool, knowledge, { mark, own: [], scope: made.scope, fixed });
  const values = leaves(draft.arguments).map(({ value }) => value);
  const isAsSent = values.every((value) => sent.some(([, one]) => one === value));
  return draft.valid && isAsSent && values.includes(only.value) ? draft : null;
}
