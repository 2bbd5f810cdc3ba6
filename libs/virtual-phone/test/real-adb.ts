import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** The adb to test with. Specs that need one are skipped without it. */
export const REAL_ADB = process.env.TAPYARD_TEST_ADB;

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

function accepts(port) {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(true));
    socket.on('error', () => resolve(false)).on('connect', () => socket.destroy());
  });
}

/**
 * An adb server of the spec's own, with its own keys. It looks for no USB device, emulator or mDNS service, so it
 * knows only the phones that it is told to connect to. Pass an earlier server's `port` to stand for a restart.
 */
export async function startRealAdb({ port = 0 } = {}) {
  port ||= await freePort();
  const home = await mkdtemp(join(tmpdir(), 'tapyard-adb-'));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    ANDROID_ADB_SERVER_PORT: String(port),
    ADB_USB: '0',
    ADB_EMU: '0',
    ADB_MDNS: '0',
    ADB_LOCAL_TRANSPORT_MAX_PORT: '0',
  };
  const server = spawn(REAL_ADB, ['-L', `tcp:${port}`, 'nodaemon', 'server'], { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  while (!(await accepts(port))) {
    await Promise.race([sleep(20), exited.then(() => Promise.reject(new Error('The adb server did not start.')))]);
  }

  /** Runs the adb client, and never rejects. */
  const run = (...args) =>
    new Promise((resolve) => {
      const options = { env, timeout: 20_000, encoding: 'buffer', maxBuffer: 64 * 1024 * 1024 };
      const client = execFile(REAL_ADB, args, options, (error, bytes, stderr) => {
        resolve({ code: error ? error.code : 0, bytes, stdout: bytes.toString(), stderr: stderr.toString() });
      });
      client.stdin.end();
    });

  return {
    host: '127.0.0.1',
    port,
    home,
    env,
    run,
    /** Returns the serial under which the server lists the phone. */
    async connect(phone) {
      const serial = `${phone.host}:${phone.port}`;
      await run('connect', serial);
      return serial;
    },
    async close() {
      server.kill('SIGKILL');
      await exited;
      await rm(home, { recursive: true, force: true });
    },
  };
}
