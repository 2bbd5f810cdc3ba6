// A peer's MCP server on stdio, and the small HTTP servers that the peers expect around them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export function answerOf({ content, isError }) {
  return { text: content.map(({ text }) => text).join('\n'), isError };
}

export async function startMcp({ node, env, atEnd }, args, ownEnv) {
  const client = new Client({ name: 'bench', version: '1' });
  const server = { command: node, args, env: { ...env, ...ownEnv }, cwd: env.HOME, stderr: 'ignore' };
  await client.connect(new StdioClientTransport(server));
  atEnd(() => client.close());
  return async (name, args) => answerOf(await client.callTool({ name, arguments: args }));
}

export async function serve({ atEnd }, port, handle) {
  const server = createServer(handle).listen(port, '127.0.0.1');
  await once(server, 'listening');
  atEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
