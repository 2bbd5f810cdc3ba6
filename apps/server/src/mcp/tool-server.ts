import {
  type CallToolResult,
  Server,
  type ServerCapabilities,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server';
import type { ErrorCode, Progress, ToolListing, ToolResult } from '#contract';
import { errorCodeSchema, errorResult, getPrompt, listPrompts, MCP_INSTRUCTIONS, ToolError } from '#contract';
import { ApiError, unexpected } from '../http/api-error.js';
import type { Log } from '../infrastructure/log.js';
import { VERSION } from '../infrastructure/version.js';

/** For the API's codes that no tool has. */
const CODES_BY_STATUS: Record<number, ErrorCode> = { 409: 'bad_params', 503: 'reconnecting' };

/** How a call hears that it is cancelled, and reports progress if the client asked for it. */
export interface Exchange {
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface ToolSurface {
  tools: ToolListing[];
  call: (name: string, args: Record<string, unknown>, exchange: Exchange) => Promise<ToolResult>;
  /** Said before the instructions that both endpoints share. */
  preface?: string;
  capabilities?: ServerCapabilities;
}

/** One is made for every request, so it only points at lists that already exist. */
export function toolServer({ tools, call, preface = '', capabilities }: ToolSurface, log: Log): Server {
  const server = new Server(
    { name: 'tapyard', version: VERSION },
    { capabilities: { tools: {}, prompts: {}, ...capabilities }, instructions: preface + MCP_INSTRUCTIONS },
  );
  server.setRequestHandler('tools/list', () => ({ tools: tools as Tool[] }));
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const calling = call(params.name, params.arguments ?? {}, exchangeOf(context));
    return contentOf(await calling.catch((error) => failureOf(error, log)));
  });
  server.setRequestHandler('prompts/list', listPrompts);
  server.setRequestHandler('prompts/get', getPrompt);
  return server;
}

function exchangeOf({ mcpReq }: ServerContext): Exchange {
  const { signal } = mcpReq;
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { signal };
  const onProgress = (progress: Progress): void => {
    // It fails only when the client has left.
    mcpReq.notify({ method: 'notifications/progress', params: { ...progress, progressToken } }).catch(() => {});
  };
  return { signal, onProgress };
}

function contentOf({ text, isError, pictures = [] }: ToolResult): CallToolResult {
  const images = pictures.map((picture) => ({ type: 'image' as const, ...picture }));
  return { content: [{ type: 'text', text }, ...images], isError };
}

/** A model reads a tool's error and can act on it. A protocol error may never be shown to it. */
function failureOf(error: unknown, log: Log): ToolResult {
  if (error instanceof ToolError) return errorResult(error.code, error.message);
  if (!(error instanceof ApiError)) log.failure('calling a tool', error);
  const { status, code, message } = error instanceof ApiError ? error : unexpected(error);
  return errorResult(errorCodeSchema.catch(CODES_BY_STATUS[status] ?? 'not_found').parse(code), message);
}
