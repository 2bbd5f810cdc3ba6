// Runs agent-device's MCP tools for the parent process, on a hosted lease.
// `agent-device mcp` has no way to name a lease's provider, and `connect` would call the vendor. So the executor behind
// its MCP server is given a client of its library that holds the lease. The answers are its own, word for word.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [folder, device, providerOsVersion] = process.argv.slice(2);
const load = (file) => import(pathToFileURL(join(folder, 'dist/src', file)));
const { createAgentDeviceClient } = await load('index.js');
// The bundler's name for it in 0.21.36.
const { n: createToolExecutor } = await load('command-tools.js');

const scope = {
  tenant: 'bench',
  runId: 'bench',
  sessionIsolation: 'tenant',
  leaseProvider: 'browserstack',
  leaseBackend: 'ios-instance',
};
const wanted = { ...scope, platform: 'ios', device, providerOsVersion, providerApp: 'bs://none' };
const { leaseId } = await createAgentDeviceClient().leases.allocate(wanted);
const tools = createToolExecutor({
  createClient: (config) => createAgentDeviceClient({ ...config, ...scope, leaseId }),
});

process.on('message', async ({ name, args }) => process.send(await tools.execute(name, args)));
