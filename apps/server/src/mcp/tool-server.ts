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
import { type AskInBand, callEliciting, type Eliciting } from './elicitation.js';

/** For the API's codes that no tool has. */
const CODES_BY_STATUS: Record<number, ErrorCode> = { 409: 'bad_params', 503: 'reconnecting' };

/** How a call hears that it is cancelled, and reports progress if the client asked for it. */
export interface Exchange {
  isMcp: true;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface ToolSurface {
  tools: ToolListing[];
  call: (name: string, args: Record<string, unknown>, exchange: Exchange) => Promise<ToolResult>;
  answerApproval: Eliciting['answer'];
  /** Said before the instructions that both endpoints share. */
  preface?: string;
  capabilities?: ServerCapabilities;
}

export class ToolServer extends Server {
  /** Whether a call may come to ask the client something. */
  mayElicit = false;
  /** Set by the transport, for a client of 2025 that takes forms. */
  askInBand?: AskInBand;
}

/** One is made for every request, so it only points at lists that already exist. */
export function toolServer(surface: ToolSurface, log: Log): ToolServer {
  const { tools, call, answerApproval: answer, preface = '', capabilities } = surface;
  const server = new ToolServer(
    { name: 'tapyard', version: VERSION },
    { capabilities: { tools: {}, prompts: {}, ...capabilities }, instructions: preface + MCP_INSTRUCTIONS },
  );
  server.mayElicit = answer !== undefined;
  server.setRequestHandler('tools/list', () => ({ tools: tools as Tool[] }));
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const exchange = exchangeOf(context);
    const eliciting = {
      call: () => call(params.name, params.arguments ?? {}, exchange),
      answer,
      askInBand: server.askInBand,
    };
    const outcome = await callEliciting(eliciting, context).catch((error) => failureOf(error, log));
    return 'isError' in outcome ? contentOf(outcome as ToolResult) : outcome;
  });
  server.setRequestHandler('prompts/list', listPrompts);
  server.setRequestHandler('prompts/get', getPrompt);
  return server;
}

function exchangeOf({ mcpReq }: ServerContext): Exchange {
  const { signal } = mcpReq;
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { isMcp: true, signal };
  const onProgress = (progress: Progress): void => {
    // It fails only when the client has left.
    mcpReq.notify({ method: 'notifications/progress', params: { ...progress, progressToken } }).catch(() => {});
  };
  return { isMcp: true, signal, onProgress };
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
