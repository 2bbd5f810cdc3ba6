import { z } from 'zod';
import type { ToolDeclaration } from './declaration.js';

type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties: Record<string, JsonSchema>; required?: string[] };
  annotations: { readOnlyHint: boolean };
}

/** Keeps what a model needs to write a value. Bounds and patterns cost tokens on every turn; errors name them. */
function essentials(schema: JsonSchema): JsonSchema {
  if (schema.listedAs) return schema.listedAs as JsonSchema;
  return {
    type: schema.type,
    ...(schema.enum && { enum: schema.enum }),
    ...(schema.items && { items: essentials(schema.items as JsonSchema) }),
    ...(schema.default !== undefined && { default: schema.default }),
  };
}

/** A tool as `tools/list` shows it. */
export function listTool(tool: ToolDeclaration): ToolListing {
  const { properties = {}, required } = z.toJSONSchema(tool.input, { io: 'input' });
  const listed = Object.entries(properties as Record<string, JsonSchema>).filter(([, schema]) => !schema.shared);
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(listed.map(([name, schema]) => [name, essentials(schema)])),
      ...(required && { required }),
    },
    annotations: { readOnlyHint: tool.effect === 'read' },
  };
}
