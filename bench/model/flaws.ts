import { type Definition, definition, SOUND } from './listing.js';

/** The sound listing, or a copy with one flaw. */
export interface Variant {
  name: string;
  tools: Definition[];
  /** The names that the sound tools have in it, in their order. */
  names: string[];
}

const VAGUE_NAMES = 'get_data query get_info list_items check fetch lookup update send process'.split(' ');
const OTHER_THINGS = 'team macro tag webhook schedule survey channel brand holiday report language'.split(' ');

const UNRELATED = OTHER_THINGS.flatMap((thing) => {
  const id = { id: { type: 'string', description: `The ID of the ${thing}.` } };
  return [
    definition(`list_${thing}s`, `Lists every ${thing} of the help desk, with its ID.`),
    definition(`get_${thing}`, `Returns the settings of one ${thing}.`, id),
    definition(`archive_${thing}`, `Puts a ${thing} out of use, and keeps its history.`, id),
  ];
});

function changed(name: string, change: (tool: Definition, index: number) => Definition): Variant {
  const tools = SOUND.map(change);
  return { name, tools, names: tools.map((tool) => tool.name) };
}

/** Half of the added tools come before a sound one and half after, since a model favours some positions. */
function among(name: string, added: (tool: Definition, index: number) => Definition[]): Variant {
  const tools = SOUND.flatMap((tool, index) =>
    index % 2 ? [tool, ...added(tool, index)] : [...added(tool, index), tool],
  );
  return { name, tools, names: SOUND.map((tool) => tool.name) };
}

export const VARIANTS: Variant[] = [
  changed('sound', (tool) => tool),
  changed('no description', ({ description, ...tool }) => tool),
  changed('vague names', (tool, index) => ({ ...tool, name: VAGUE_NAMES[index] as string })),
  changed('undescribed inputs', (tool) => {
    const properties = Object.entries(tool.inputSchema.properties).map(([key, { type }]) => [key, { type }]);
    return { ...tool, inputSchema: { ...tool.inputSchema, properties: Object.fromEntries(properties) } };
  }),
  among('twin tools', (tool) => [{ ...tool, name: `${tool.name}_v2` }]),
  among('swollen listing', (_, index) => UNRELATED.filter((_other, at) => at % SOUND.length === index)),
];
