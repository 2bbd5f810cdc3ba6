// Runs the MCP conformance suite against a session's endpoint, on the built server with a scripted host.
// Usage: node apps/server/test/conformance.js PATH_OF_THE_CONFORMANCE_EXECUTABLE
// The suite needs Node 22 or later, and takes the first `node` on the PATH.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { promisify } from 'node:util';
import { closeHosts, ScriptedHost } from './support/scripted-host.js';
import { cleanUp, ServerProcess } from './support/server.js';

/** Every other scenario that the suite lists is run, so a new one is never passed over in silence. */
const LEFT_OUT = [
  [/^(tools-call-|elicitation-|json-schema-|server-sse-polling)/, "needs the suite's own fixture tools"],
  [/^(resources-(read|templates-read)|prompts-get-)/, "needs the suite's own fixture resources or prompts"],
  [/^(logging-|completion-|resources-(un)?subscribe)/, 'is about a capability that the server does not declare'],
];

const [executable] = process.argv.slice(2);
if (!executable) {
  console.error('Usage: node apps/server/test/conformance.js PATH_OF_THE_CONFORMANCE_EXECUTABLE');
  process.exit(2);
}
const conformance = (...args) => promisify(execFile)(executable, args, { timeout: 120_000 });

/** The suite cannot send a token. Everything else, Host and Origin included, passes through unchanged. */
async function proxyAddingToken({ mcpUrl, token }) {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const forwarded = request(mcpUrl, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${proxy.address().port}/mcp`;
}

async function runScenarios(url) {
  const listed = (await conformance('list', '--server')).stdout.matchAll(/^ +- (\S+)/gm);
  const passed = [];
  for (const [, scenario] of listed) {
    const [, why] = LEFT_OUT.find(([pattern]) => pattern.test(scenario)) ?? [];
    if (why) {
      console.log(`left out  ${scenario}: it ${why}`);
      continue;
    }
    const { code, stdout, stderr } = await conformance('server', '--url', url, '--scenario', scenario).then(
      (output) => ({ code: 0, ...output }),
      (error) => error,
    );
    passed.push(code === 0);
    const summary = /^Passed: .*/m.exec(stdout)?.[0];
    console.log(code === 0 ? `passed    ${scenario} (${summary})` : `FAILED    ${scenario}\n${stdout}${stderr}`);
  }
  return passed.length > 0 && passed.every(Boolean);
}

try {
  const server = await new ServerProcess().start();
  await ScriptedHost.join(server, 'phone');
  process.exitCode = (await runScenarios(await proxyAddingToken(await server.lease('phone')))) ? 0 : 1;
} finally {
  closeHosts();
  await cleanUp();
}
