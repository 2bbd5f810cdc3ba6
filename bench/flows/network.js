// What lies between a client and a phone: a distance, and an adb server.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { promisify } from 'node:util';
import { until } from '../farm.js';

const ADB_PORT = 15037;

/** The same server, behind a relay that holds everything back for half a round trip each way. */
export async function distant({ atEnd }, url, roundTripMs) {
  if (!roundTripMs) return url;
  const later = (action) => setTimeout(action, roundTripMs / 2);
  const sockets = new Set();
  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: '127.0.0.1', port: Number(new URL(url).port), noDelay: true });
    for (const from of [client, server]) {
      const to = from === client ? server : client;
      sockets.add(from);
      from.on('data', (bytes) => later(() => to.write(bytes)));
      from.on('close', () => later(() => to.end()));
      from.on('error', () => to.destroy());
    }
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  atEnd(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  return `http://127.0.0.1:${relay.address().port}`;
}

/** An adb server that knows this phone, and looks for no USB device, emulator or mDNS service. */
export async function startAdb(place, android) {
  const blind = { ADB_USB: '0', ADB_EMU: '0', ADB_MDNS: '0', ADB_LOCAL_TRANSPORT_MAX_PORT: '0' };
  const env = { ...place.env, ...blind, PATH: process.env.PATH, ADB_SERVER_SOCKET: `tcp:127.0.0.1:${ADB_PORT}` };
  const server = spawn('adb', ['-L', `tcp:${ADB_PORT}`, 'nodaemon', 'server'], { env, stdio: 'ignore' });
  await once(server, 'spawn');
  place.atEnd(() => server.kill('SIGKILL') && once(server, 'exit'));
  const serial = `${android.host}:${android.port}`;
  const adb = (...args) => promisify(execFile)('adb', args, { env });
  await until(() => adb('connect', serial).catch(() => false));
  await adb('-s', serial, 'wait-for-device');
  return { env, serial };
}
