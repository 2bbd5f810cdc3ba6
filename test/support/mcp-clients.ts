import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OlderHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const INFO = { name: 'spec', version: '1' };

function generation(name, makeClient, Http, Stdio, callTool, elicitation) {
  /** `elicit` answers the server's forms. */
  async function connect(transport, elicit) {
    const client = makeClient({ capabilities: elicit && { elicitation: {} } });
    if (elicit) client.setRequestHandler(elicitation, elicit);
    await client.connect(transport);
    async function call(tool, args = {}, options = {}) {
      const result = await callTool(client, { name: tool, arguments: args }, options);
      return { ...result, text: result.content.flatMap(({ text }) => text ?? []).join('\n') };
    }
    return { client, transport, call, close: () => client.close() };
  }
  return {
    name,
    overHttp: (url, token, { elicit, fetch } = {}) =>
      connect(
        new Http(new URL(url), { fetch, requestInit: { headers: { authorization: `Bearer ${token}` } } }),
        elicit,
      ),
    overStdio: (command, { elicit } = {}) => connect(new Stdio(command), elicit),
  };
}

/** The two official clients, each speaking its newest protocol revision. */
export const MCP_CLIENTS = [
  generation(
    '@modelcontextprotocol/client',
    (options) => new Client(INFO, { ...options, versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    StreamableHTTPClientTransport,
    StdioClientTransport,
    (client, params, options) => client.callTool(params, options),
    'elicitation/create',
  ),
  generation(
    '@modelcontextprotocol/sdk',
    (options) => new OlderClient(INFO, options),
    OlderHttp,
    OlderStdio,
    (client, params, options) => client.callTool(params, undefined, options),
    ElicitRequestSchema,
  ),
];
