import { randomUUID } from 'node:crypto';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  type ClientCapabilities,
  createMcpHandler,
  isLegacyRequest,
  type RequestId,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import type { Request as NodeRequest, Response as NodeResponse } from 'express';
import { LIMITS, takesForms } from '#contract';
import { hashOf } from '../auth/tokens.js';
import { Cluster } from '../infrastructure/cluster.js';
import type { AskInBand } from './elicitation.js';
import type { ToolServer } from './tool-server.js';

/** Ends the session id of a client of 2025 that takes forms. It says so only once, and no copy remembers. */
const TAKES_FORMS = '.forms';

/** What is read of a message before the SDK checks it. */
interface Message {
  id?: unknown;
  method?: unknown;
  result?: unknown;
  params?: { requestId?: unknown; capabilities?: ClientCapabilities; _meta?: { progressToken?: unknown } };
}

/** Streamable HTTP for both protocol generations. No state outlives a request, so any copy can serve any request. */
@Injectable()
export class McpTransport {
  private readonly servers = new WeakMap<Request, Server>();
  private readonly current = createMcpHandler(({ requestInfo }) => this.servers.get(requestInfo as Request) as Server, {
    legacy: 'reject',
  });

  constructor(private readonly cluster: Cluster) {}

  serve(request: NodeRequest, response: NodeResponse, server: ToolServer): Promise<void> {
    const parsedBody = request.body as Message;
    const fetch = async (webRequest: Request): Promise<Response> => {
      if (request.method !== 'POST') return new Response(null, { status: 405, headers: { allow: 'POST' } });
      if (await isLegacyRequest(webRequest, parsedBody))
        return this.serveLegacy(webRequest, parsedBody, server, response);
      this.servers.set(webRequest, server);
      return this.current.fetch(webRequest, { parsedBody });
    };
    return toNodeHandler({ fetch })(request, response, parsedBody);
  }

  /** The SDK's own fallback for clients of 2025 always streams its answer, and cannot be cancelled. */
  private async serveLegacy(
    request: Request,
    message: Message,
    server: ToolServer,
    outgoing: NodeResponse,
  ): Promise<Response> {
    const wantsProgress = message.params?._meta?.progressToken !== undefined;
    const mayBeAsked =
      server.mayElicit &&
      message.method === 'tools/call' &&
      request.headers.get('mcp-session-id')?.endsWith(TAKES_FORMS);
    const transport = new WebStandardStreamableHTTPServerTransport({
      enableJsonResponse: !wantsProgress && !mayBeAsked,
    });
    if (mayBeAsked) server.askInBand = this.asking(request, transport, message.id as RequestId);
    await server.connect(transport);
    const closed = new Promise<Response>((resolve) => {
      server.onclose = () => resolve(new Response(null, { status: 202 }));
    });

    // Such a client cancels in a request of its own, which may reach another copy. Closing aborts the handler.
    const close = (): void => void server.close();
    const unsubscribe = this.cluster.subscribe(`cancel:${callKey(request, message.id)}`, close);
    const finish = (): void => {
      unsubscribe();
      close();
    };
    if (outgoing.destroyed) finish();
    outgoing.once('close', finish);

    const response = await Promise.race([closed, transport.handleRequest(request, { parsedBody: message })]);
    if (message.method === 'notifications/cancelled' && response.ok && message.params?.requestId !== undefined) {
      this.cluster.publish(`cancel:${callKey(request, message.params.requestId)}`);
    }
    if (message.method === undefined && response.ok) {
      this.cluster.publish(`reply:${callKey(request, message.id)}`, { result: message.result });
    }
    // Clients that share a token number their requests alike. This id only tells them apart.
    if (message.method === 'initialize') {
      response.headers.set(
        'mcp-session-id',
        randomUUID() + (takesForms(message.params?.capabilities) ? TAKES_FORMS : ''),
      );
    }
    return response;
  }

  /** The question goes out on the call's own stream. Its answer is a request of its own, which may reach another copy. */
  private asking(request: Request, transport: WebStandardStreamableHTTPServerTransport, callId: RequestId): AskInBand {
    return async (params, signal) => {
      const id = randomUUID();
      let settle: (reply: { result?: unknown }) => void = () => {};
      const answered = new Promise<{ result?: unknown }>((resolve) => (settle = resolve));
      const unsubscribe = this.cluster.subscribe(`reply:${callKey(request, id)}`, settle);
      signal.addEventListener('abort', () => settle({}));
      const timer = setTimeout(settle, LIMITS.approvalOpenSeconds * 1000, {}).unref();
      try {
        if (signal.aborted) return undefined;
        await transport.send(
          { jsonrpc: '2.0', id, method: 'elicitation/create', params },
          { relatedRequestId: callId },
        );
        return (await answered).result;
      } finally {
        clearTimeout(timer);
        unsubscribe();
      }
    };
  }
}

function callKey({ url, headers }: Request, requestId: unknown): string {
  const client = [headers.get('authorization'), headers.get('mcp-session-id'), new URL(url).pathname];
  return hashOf(JSON.stringify([...client, requestId]));
}
