// A host agent on the phones that its parent names, as `tapyard up --demo` runs one.
import { randomUUID } from 'node:crypto';
import { Lease } from '../../dist/apps/host/src/leases/lease.js';
import { startHost } from '../../dist/apps/host/src/main.js';

const { plant, ...options } = JSON.parse(process.argv[2]);

if (plant === 'forgetful-host') {
  // It takes a command that is sent again for a new one.
  const { command } = Lease.prototype;
  Lease.prototype.command = function (order, ...rest) {
    return command.call(this, { ...order, commandId: randomUUID() }, ...rest);
  };
}

process.on('disconnect', () => process.exit());
const say = (line) => console.error(`${new Date().toISOString()} ${line}`);
const host = await startHost({ ...options, wda: [], discover: false, say, commandLine: (...args) => args.join(' ') });
await host.stopped;
