// The page and the server both need to know which edits cannot be merged.
import { canonicalJson, type JsonObject, objectOr, parseJson } from '../base/json.js';
import { applyPatch, patchBetween } from '../base/merge-patch.js';
import type { ToolForm } from './types.js';

export const FIELD_NAMES: Record<keyof ToolForm, string> = {
  name: 'Name',
  description: 'Description',
  approval: 'Approval note',
  hidden: 'Hidden',
  inputSchema: 'Input schema',
  annotations: 'Annotations',
  inputs: 'Renamed inputs',
};
export const FIELDS = Object.keys(FIELD_NAMES) as (keyof ToolForm)[];

/** The fields in which two edits of `base` give one value different contents, so that their order would matter. */
export const clashesOf = (base: ToolForm, now: ToolForm, typed: ToolForm): (keyof ToolForm)[] =>
  FIELDS.filter((field) => {
    const dataOf = (form: ToolForm): JsonObject => ({
      value: field === 'inputSchema' ? objectOr(parseJson(form.inputSchema)) : form[field],
    });
    const onto = (one: ToolForm, other: ToolForm): string =>
      canonicalJson(applyPatch(dataOf(one), patchBetween(dataOf(base), dataOf(other))));
    return onto(now, typed) !== onto(typed, now);
  });
