import type { ToolResult } from '#contract';

/** A tool's failure, thrown in the words that a person needs. */
export function succeeded(result: ToolResult): ToolResult {
  if (result.isError) throw new Error(problemOf(result));
  return result;
}

/** Without its code, and without what follows for an agent. */
export function problemOf({ text }: ToolResult): string {
  return text.replace(/^Error \w+: (\w+: )?|\n.*/gs, '').replace(' Give target.', '');
}
