import { groupBy } from '../../../base/lists.js';
import { readingFormOf } from '../../../mcp/effects/reading-calls.js';
import { classify, readsFeed } from '../../../mcp/effects/tool-class.js';
import { isListTool } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Listing } from '../../../mcp/protocol/types.js';
import { inputsFor } from '../../infer/model/inputs.js';
import { nullCase } from '../arguments/variations.js';
import type { Knowledge } from '../values/knowledge.js';
import type { Caller } from './caller.js';
import { overlap } from './overlap.js';
import { resourceFacts } from './resource-facts.js';
import { isOpen, type Reading, startReading, ToolReads, WORTH } from './tool-reads.js';

/** How long a chain of tools that feed each other may be. */
const MAX_ROUNDS = 10;
const MAX_FURTHER_LISTS = 3;
const MAX_OPERATIONS = 8;
/** What a server does with `null` is a matter of its framework, so a few tools stand for all. */
const MAX_NULL_TOOLS = 3;

function readingsOf(tool: Tool, { given }: Knowledge): Reading[] {
  const form = classify(tool).kind === 'read' ? null : readingFormOf(tool);
  const isGiven = inputsFor(tool, 'switch').some(({ slot }) => given.forTool(tool, slot) !== undefined);
  if (!form?.choices || isGiven) return [startReading(tool)];
  return form.choices.slice(0, MAX_OPERATIONS).map((choice) => startReading(tool, { [form.input]: choice }));
}

/**
 * Calls the reads in waves, feeding each what the others returned. Within a wave every tool works from what was known at
 * its start, so the calls are the same however many overlap.
 */
export class ReadCalls {
  private readonly readings: Reading[];

  constructor(
    tools: Tool[],
    private readonly caller: Caller,
    private readonly knowledge: Knowledge,
  ) {
    this.readings = tools.flatMap((tool) => readingsOf(tool, knowledge));
  }

  /** Real values come first, then what resources name, and only then examples and inventions. */
  async callValid(listing?: Listing): Promise<void> {
    await this.wave(this.readings, async (reads) => {
      await reads.callDefault();
      await reads.callExamples();
    });
    await this.followRealValues(MAX_FURTHER_LISTS);
    if (listing && this.lacking().length > 0) this.knowledge.facts.add(await resourceFacts(this.caller, listing));
    await this.followRealValues(0);
    await this.wave(this.lacking(), (reads) => reads.search(true));
    await this.followRealValues(MAX_FURTHER_LISTS);
    await this.callEdges();
    // Another choice of an enum may have listed another kind of record.
    await this.followRealValues(0);
    await this.callEdges();
  }

  async callAgain(): Promise<void> {
    await this.wave(this.readings, (reads) => reads.callAgain());
    await this.callEdges();
  }

  async callInvalid(): Promise<void> {
    const firsts = [...groupBy(this.readings, ({ tool }) => tool).values()].map(
      (group) => group.find(({ best }) => best?.worth) ?? group[0],
    );
    const takesNull = ({ tool, best }: Reading): boolean => best !== null && nullCase(tool, best.draft).length > 0;
    const nullTools: Tool[] = [];
    for (const reading of firsts)
      if (nullTools.length < MAX_NULL_TOOLS && takesNull(reading)) nullTools.push(reading.tool);
    await this.wave(firsts, (reads) => reads.callInvalid(nullTools.includes(reads.reading.tool)));
  }

  /** Reads each feed or log once more, now that our own calls could be in it. */
  async callFeeds(): Promise<void> {
    for (const { tool, best } of this.readings)
      if (best && readsFeed(tool))
        await this.caller.call({ tool, purpose: 'feed', draft: best.draft, repeatable: true });
  }

  private lacking(): Reading[] {
    return this.readings.filter((reading) => isOpen(reading) && reading.best?.worth !== WORTH.real);
  }

  private callEdges(): Promise<boolean> {
    const due = this.readings.filter(({ best, hasEdges }) => best && !hasEdges);
    return this.wave(due, (reads) => reads.callEdges());
  }

  private async followRealValues(furtherLists: number): Promise<void> {
    for (let [round, left] = [0, furtherLists]; round < MAX_ROUNDS; round++) {
      if (await this.wave(this.readings.filter(isOpen), (reads) => reads.search(false))) continue;
      const needsKey = this.lacking().some(({ tool }) => inputsFor(tool, 'key', 'scope', 'statement').length > 0);
      const lists = this.readings.filter(({ tool, best }) => best && isListTool(tool));
      if (left-- === 0 || !needsKey || !(await this.wave(lists, (reads) => reads.listFurther()))) return;
    }
  }

  /** Resolves to whether any call was made. */
  private async wave(readings: Reading[], turn: (reads: ToolReads) => Promise<void>): Promise<boolean> {
    const { caller, knowledge } = this;
    const before = caller.calls.length;
    const turns = await overlap(caller, readings, async (reading, lane) => {
      const reads = new ToolReads(reading, lane, knowledge);
      await turn(reads);
      return { reading, reads };
    });
    for (const { reading, reads } of turns) {
      Object.assign(reading, reads.reading);
      knowledge.facts.add(reads.facts);
      for (const [name, kept] of reads.kept)
        if (kept.records > (knowledge.kept.get(name)?.records ?? -1)) knowledge.kept.set(name, kept);
    }
    return caller.calls.length > before;
  }
}
