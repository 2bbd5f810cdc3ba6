export interface SeenElement {
  ref?: string;
  role: string;
  texts: string[];
  frame: unknown;
}

/** The `data` of an answer to `look`. */
export interface SeenScreen {
  app: unknown;
  title?: string;
  alert?: unknown;
  elements: SeenElement[];
}

export type ScreenEvent =
  | ({ type: 'screen' } & SeenScreen)
  | { type: 'change'; added: SeenElement[]; removed: SeenElement[]; changed: SeenElement[] };

/** A control is known by its ref. A text is known by its words, and by its turn among texts with the same words. */
function byIdentity(elements: SeenElement[]): Map<string, SeenElement> {
  const turns = new Map<string, number>();
  return new Map(
    elements.map((element) => {
      const name = element.ref ?? JSON.stringify([element.role, element.texts]);
      turns.set(name, (turns.get(name) ?? 0) + 1);
      return [`${name} ${turns.get(name)}`, element];
    }),
  );
}

/** Moving is no change: a scroll would otherwise list every row. */
function stateOf({ frame, ...state }: SeenElement): string {
  return JSON.stringify(state);
}

function headingOf({ elements, ...heading }: SeenScreen): string {
  return JSON.stringify(heading);
}

export function eventBetween(before: SeenScreen | undefined, after: SeenScreen): ScreenEvent | undefined {
  if (!before || headingOf(before) !== headingOf(after)) return { type: 'screen', ...after };
  const left = byIdentity(before.elements);
  const added: SeenElement[] = [];
  const changed: SeenElement[] = [];
  for (const [identity, element] of byIdentity(after.elements)) {
    const earlier = left.get(identity);
    left.delete(identity);
    if (!earlier) added.push(element);
    else if (stateOf(earlier) !== stateOf(element)) changed.push(element);
  }
  if (added.length + changed.length + left.size === 0) return undefined;
  return { type: 'change', added, removed: [...left.values()], changed };
}
