import { freshServices } from '../../../../test/support/services.js';
import { closeHosts } from './scripted-host.js';
import { cleanUp, ServerProcess } from './server.js';

/** One server for all the tests of a file, which must not make it log a failure. */
export function sharedServer() {
  const server = new ServerProcess();
  beforeAll(async () => {
    server.options.env = await freshServices();
    await server.start();
  });
  afterEach(closeHosts);
  afterAll(async () => {
    await cleanUp();
    expect(server.log).toBe('');
  });
  return server;
}
