import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OlderHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const INFO = { name: 'spec', version: '1' };

function generation(name, makeClient, Http, Stdio, callTool) {
  async function connect(transport) {
    const client = makeClient();
    await client.connect(transport);
    async function call(tool, args = {}, options = {}) {
      const result = await callTool(client, { name: tool, arguments: args }, options);
      return { ...result, text: result.content.flatMap(({ text }) => text ?? []).join('\n') };
    }
    return { client, transport, call, close: () => client.close() };
  }
  return {
    name,
    overHttp: (url, token) =>
      connect(new Http(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } })),
    overStdio: (command) => connect(new Stdio(command)),
  };
}

/** The two official clients, each speaking its newest protocol revision. */
export const MCP_CLIENTS = [
  generation(
    '@modelcontextprotocol/client',
    () => new Client(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    StreamableHTTPClientTransport,
    StdioClientTransport,
    (client, params, options) => client.callTool(params, options),
  ),
  generation(
    '@modelcontextprotocol/sdk',
    () => new OlderClient(INFO),
    OlderHttp,
    OlderStdio,
    (client, params, options) => client.callTool(params, undefined, options),
  ),
];
