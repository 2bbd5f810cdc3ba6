import type { z } from 'zod';

export const TOOL_SETS = ['core', 'device', 'qa', 'memory'] as const;
export type ToolSet = (typeof TOOL_SETS)[number];

export interface ToolDeclaration<Name extends string = string, Input extends z.ZodObject = z.ZodObject> {
  name: Name;
  set: ToolSet;
  /** `read` changes nothing. `act` changes the phone or the farm, and is never repeated when its fate is unknown. */
  effect: 'read' | 'act';
  runsOn: 'host' | 'server';
  /** False for a tool that the host runs, and that no script may call. */
  isStep?: false;
  description: string;
  input: Input;
  /** For a tool that works on uploads: the argument that names them, and whether a call has yet to give one. */
  uploads?: { argument: string; areMissing(this: void, args: z.output<Input>): boolean };
  /** How long the call may take on top of the usual allowance. */
  extraSeconds?(this: void, args: z.output<Input>): number;
}

export function declareTool<const Name extends string, Input extends z.ZodObject>(
  tool: Omit<ToolDeclaration<Name, Input>, 'set' | 'runsOn'> & Partial<Pick<ToolDeclaration, 'set' | 'runsOn'>>,
): ToolDeclaration<Name, Input> {
  return { set: 'core', runsOn: 'host', ...tool };
}
