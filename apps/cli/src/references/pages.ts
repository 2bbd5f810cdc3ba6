import { LIMITS } from '#contract';

/** All of a listing of references or comparisons. */
export async function allPages<Item>(read: (skip: number) => Promise<Item[]>): Promise<Item[]> {
  const items: Item[] = [];
  for (;;) {
    const page = await read(items.length);
    items.push(...page);
    if (page.length < LIMITS.referencePage) return items;
  }
}
