import type { ErrorCode, Rect, ToolResult } from '#contract';

export type CallTool = (tool: string, args: Record<string, unknown>) => Promise<ToolResult>;

export interface SeenElement {
  ref?: string;
  role: string;
  texts: string[];
  id?: string;
  value?: string;
  frame: Rect;
}

/** The `data` of a look. */
export interface Seen {
  app: { id?: string };
  title?: string;
  elements: SeenElement[];
}

/** The phone did not keep the contract. */
export class Breach extends Error {
  constructor(
    message: string,
    readonly code?: ErrorCode,
  ) {
    super(message);
  }
}

/** This phone offers nothing to try the check on. */
export class Inapplicable extends Error {}

export function demand(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Breach(otherwise);
}

/** The phone under test. It times each call, and notes what the screen said so that the report can leave it out. */
export class Subject {
  readonly timings = new Map<string, number[]>();
  private readonly shownTexts = new Set<string>();

  constructor(private readonly callTool: CallTool) {}

  /** @throws Breach for an error answer */
  async call(tool: string, args: Record<string, unknown> = {}, timedAs?: string): Promise<ToolResult> {
    const startedAt = performance.now();
    const result = await this.callTool(tool, args);
    if (result.isError) throw new Breach(`${tool}: ${this.withoutShownTexts(result.text)}`, result.code);
    if (timedAs) this.timings.set(timedAs, [...(this.timings.get(timedAs) ?? []), performance.now() - startedAt]);
    return result;
  }

  async look(): Promise<Seen> {
    const seen = (await this.call('look', {}, 'look')).data as unknown as Seen;
    for (const { texts } of seen.elements) for (const text of texts) this.shownTexts.add(text);
    return seen;
  }

  /** Settings shows its owner's name and networks. The lines after an error's first list the screen. */
  private withoutShownTexts(answer: string): string {
    let line = answer.split('\n')[0] ?? '';
    for (const text of this.shownTexts) line = line.replaceAll(JSON.stringify(text), '"…"');
    return line;
  }
}
