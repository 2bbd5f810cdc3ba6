import { randomUUID } from 'node:crypto';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import type { Request as NodeRequest, Response as NodeResponse } from 'express';
import { hashOf } from '../auth/tokens.js';
import { Cluster } from '../infrastructure/cluster.js';

/** What is read of a message before the SDK checks it. */
interface Message {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown; _meta?: { progressToken?: unknown } };
}

/** Streamable HTTP for both protocol generations. No state outlives a request, so any copy can serve any request. */
@Injectable()
export class McpTransport {
  private readonly servers = new WeakMap<Request, Server>();
  private readonly current = createMcpHandler(({ requestInfo }) => this.servers.get(requestInfo as Request) as Server, {
    legacy: 'reject',
  });

  constructor(private readonly cluster: Cluster) {}

  serve(request: NodeRequest, response: NodeResponse, server: Server): Promise<void> {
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
    server: Server,
    outgoing: NodeResponse,
  ): Promise<Response> {
    const wantsProgress = message.params?._meta?.progressToken !== undefined;
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: !wantsProgress });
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
    // Clients that share a token number their requests alike. This id only tells them apart.
    if (message.method === 'initialize') response.headers.set('mcp-session-id', randomUUID());
    return response;
  }
}

function callKey({ url, headers }: Request, requestId: unknown): string {
  const client = [headers.get('authorization'), headers.get('mcp-session-id'), new URL(url).pathname];
  return hashOf(JSON.stringify([...client, requestId]));
}
