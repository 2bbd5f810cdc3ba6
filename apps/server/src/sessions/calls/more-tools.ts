// What the `tools` tool says of the tools that are not listed by default.
import { z } from 'zod';
import { listTool, type ToolDeclaration, TOOLS } from '#contract';

export function listMoreTools(): string {
  const lines = TOOLS.filter(({ set }) => set !== 'core').map(({ name, description }) => `${name}: ${description}`);
  return [...lines, 'Give name to see its arguments, or name and arguments to call it.'].join('\n');
}

export function describeTool(tool: ToolDeclaration): string {
  const shared = Object.entries(tool.input.shape as Record<string, z.ZodType>).flatMap(([name, schema]) => {
    const meta = z.globalRegistry.get(schema);
    return meta?.shared ? [`${name} (${meta.description})`] : [];
  });
  return [
    `${tool.name}: ${tool.description}`,
    `Arguments: ${JSON.stringify(listTool(tool).inputSchema)}`,
    ...(shared.length > 0 ? [`Also: ${shared.join('; ')}.`] : []),
  ].join('\n');
}
