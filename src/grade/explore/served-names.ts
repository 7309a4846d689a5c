import { isObject, type Json, type JsonObject, ownValue } from '../../base/json.js';
import { unique } from '../../base/lists.js';
import type { Served, ToolRoute } from '../../mcp/overlay/apply.js';
import { nameOfStep } from '../../mcp/protocol/references.js';
import { type Tool, toolsOf } from '../../mcp/protocol/tool.js';
import type { Listing } from '../../mcp/protocol/types.js';
import { isCall, isToolCall, type Step, type Suite } from '../suite/types.js';
import type { CallOptions } from './call-plan.js';
import type { ProbeSettings } from './probes/core/settings.js';

const hasInput = (tool: Tool, name: string): boolean => tool.fields.some((field) => field.name === name);

/** Tests, flags and the config use the server's own names. This gives them the names that overrides serve. */
export class ServedNames {
  private readonly tools: Tool[];
  private readonly routes: [served: string, route: ToolRoute][];
  private readonly hidden: Tool[];

  constructor(
    original: Listing,
    private readonly served: Served,
  ) {
    this.tools = toolsOf(served.listing);
    this.routes = [...served.routes].filter((entry): entry is [string, ToolRoute] => 'tool' in entry[1]);
    this.hidden = toolsOf(original).filter(({ name }) => !served.routes.has(name) && !this.routeOf(name));
  }

  options(options: CallOptions): CallOptions {
    const { allow, reads, skip, skipIfListed, tools = {}, args = {}, probes } = options;
    const settings = Object.entries(tools).filter(([name]) => !this.isHidden(name));
    return {
      ...options,
      allow: allow && this.shown(allow),
      reads: reads && this.shown(reads),
      skip: skip && this.reaching(skip),
      skipIfListed: skipIfListed && this.reaching(skipIfListed),
      tools: Object.fromEntries(
        settings.map(([name, one]) => [
          this.tool(name),
          { ...one, ...(one.inputs && { inputs: this.byInput(name, one.inputs) }) },
        ]),
      ),
      args: Object.fromEntries(Object.entries(args).flatMap(([key, value = null]) => this.given(key, value))),
      probes: typeof probes === 'object' ? this.probes(probes) : probes,
    };
  }

  /** A test that needs a hidden tool is skipped. All are, if the setup or the teardown needs one. */
  suite(suite: Suite): Suite {
    const whyNot = (steps: Step[]): string | null => {
      const step = steps.filter(isToolCall).find(({ tool }) => this.isHidden(tool));
      return step ? `the overrides hide ${step.tool}` : null;
    };
    const ofAll = whyNot([...suite.setup, ...suite.teardown]);
    const served = (steps: Step[]): Step[] =>
      steps.filter((step) => !ofAll || !isCall(step)).map((step) => this.step(step));
    return {
      ...suite,
      setup: served(suite.setup),
      teardown: served(suite.teardown),
      tests: suite.tests.map((test) => ({
        ...test,
        skip: test.skip ?? ofAll ?? whyNot(test.steps),
        steps: served(test.steps),
      })),
    };
  }

  private routeOf(name: string): [string, ToolRoute] | undefined {
    return this.routes.find(([, { tool }]) => tool.name === name) ?? this.routes.find(([served]) => served === name);
  }

  private isHidden(name: string): boolean {
    return this.hidden.some((tool) => tool.name === name);
  }

  private tool(name: string): string {
    return this.routeOf(name)?.[0] ?? name;
  }

  private input(tool: string, name: string): string {
    return ownValue(this.routeOf(tool)?.[1].inputs, name) ?? name;
  }

  private byInput<T>(tool: string, values: Record<string, T>): Record<string, T> {
    return Object.fromEntries(Object.entries(values).map(([name, value]) => [this.input(tool, name), value]));
  }

  private shown(names: string[]): string[] {
    return names.filter((name) => !this.isHidden(name)).map((name) => this.tool(name));
  }

  /** The served tools that would call one of these. */
  private reaching(names: string[]): string[] {
    const others = [...this.served.routes].filter(
      ([served, route]) =>
        names.includes(served) || ('chain' in route && route.tools.some(({ name }) => names.includes(name))),
    );
    return unique([...this.shown(names), ...others.map(([served]) => served)]);
  }

  /** One of `args`, in any of the forms that `GivenValues` takes. */
  private given(key: string, value: Json): [string, Json][] {
    const known = [
      ...this.routes.flatMap(([served, { tool }]) => [served, tool.name]),
      ...this.hidden.map(({ name }) => name),
    ];
    const [owner] = known
      .filter((name) => (name === key && isObject(value)) || key.startsWith(`${name}.`))
      .sort((a, b) => b.length - a.length);
    if (owner === undefined) {
      const renamed = this.routes.flatMap(([, { inputs }]) => ownValue(inputs, key) ?? []);
      const isGone = renamed.length > 0 || this.hidden.some((tool) => hasInput(tool, key));
      const kept = !isGone || this.tools.some((tool) => hasInput(tool, key)) ? [key] : [];
      return [...kept, ...renamed].map((name) => [name, value]);
    }
    if (this.isHidden(owner)) return [];
    return owner === key
      ? [[this.tool(owner), this.byInput(owner, value as JsonObject)]]
      : [[`${this.tool(owner)}.${this.input(owner, key.slice(owner.length + 1))}`, value]];
  }

  private probes({ pairs = [], bounds = [] }: ProbeSettings): ProbeSettings {
    const isShown = (...names: (string | undefined)[]): boolean => !names.some((name) => name && this.isHidden(name));
    const keyOf = (tool?: string, key?: string): string | undefined => tool && key && this.input(tool, key);
    return {
      pairs: pairs
        .filter((pair) => isShown(pair.create, pair.read, pair.update, pair.delete))
        .map((pair) => ({
          create: this.tool(pair.create),
          key: keyOf(pair.create, pair.key),
          read: this.tool(pair.read),
          readKey: keyOf(pair.read, pair.readKey),
          update: pair.update && this.tool(pair.update),
          updateKey: keyOf(pair.update, pair.updateKey),
          delete: pair.delete && this.tool(pair.delete),
          deleteKey: keyOf(pair.delete, pair.deleteKey),
        })),
      bounds: bounds
        .filter(({ tool }) => isShown(tool))
        .map(({ tool, input }) => ({ tool: this.tool(tool), input: this.input(tool, input) })),
    };
  }

  private step(step: Step): Step {
    if (!isToolCall(step)) return step;
    return {
      ...step,
      tool: this.tool(step.tool),
      writtenAs: step.tool,
      as: nameOfStep(step),
      ...(isObject(step.arguments) && { arguments: this.byInput(step.tool, step.arguments) }),
    };
  }
}
