import { type Json, type JsonObject, objectOr, stringOr } from '../../base/json.js';
import { hasTooManyRefs, MAX_REFS } from '../../base/schema/shape.js';
import { walk } from '../../base/schema/walk.js';
import { formatNumber, quote } from '../../base/text.js';

const MAX_TOOLS = 20_000;
const MAX_MEBIBYTES = 32;
const MAX_SUBSCHEMAS = 20_000;

function excessIn(schema: JsonObject): string | null {
  if (walk(schema).length > MAX_SUBSCHEMAS) return `more than ${formatNumber(MAX_SUBSCHEMAS)} subschemas`;
  return hasTooManyRefs(schema) ? `more than ${formatNumber(MAX_REFS)} $refs for one value` : null;
}

/** Adds up a listing, page by page. */
export class ListingMeter {
  private tools = 0;
  private size = 0;

  /** What takes the listing past a limit, as the object of "has", or `null`. */
  add(page: Json[]): string | null {
    this.tools += page.length;
    if (this.tools > MAX_TOOLS) return `more than ${formatNumber(MAX_TOOLS)} tools`;
    for (const tool of page) {
      const size = Buffer.byteLength(JSON.stringify(tool));
      this.size += size;
      if (this.size > MAX_MEBIBYTES * 2 ** 20) return `more than ${MAX_MEBIBYTES} MiB of definitions`;
      // A `$ref` takes twelve bytes at least, and a subschema three, so a tool of a usual size needs no walk.
      if (size < Math.min(12 * MAX_REFS, 3 * MAX_SUBSCHEMAS)) continue;
      const { name, inputSchema, outputSchema } = objectOr(tool);
      const excess = excessIn(objectOr(inputSchema)) ?? excessIn(objectOr(outputSchema));
      if (excess) return `${excess} in a schema of ${quote(stringOr(name, ''), 60)}`;
    }
    return null;
  }
}
