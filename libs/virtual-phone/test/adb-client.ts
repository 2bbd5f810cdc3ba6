import { readFileSync } from 'node:fs';
import { connect as connectTcp } from 'node:net';
import { Duplex } from 'node:stream';
import { Adb, AdbDaemonTransport, AdbPacket, AdbPacketSerializeStream } from '@yume-chan/adb';
import { Consumable, ReadableStream, StructDeserializeStream, WritableStream } from '@yume-chan/stream-extra';
import { SaxesParser } from 'saxes';
import { Client } from 'undici';
import { startVirtualAndroid } from '#virtual-phone';
import { until } from '../../../test/support/shell.js';

const APKS = 'node_modules/appium-uiautomator2-server/apks/appium-uiautomator2-server';
export const SERVER_APK = `${APKS}-v10.6.2.apk`;
export const TEST_APK = `${APKS}-debug-androidTest.apk`;
export const INSTRUMENT =
  'am instrument -w -e disableAnalytics true io.appium.uiautomator2.server.test/androidx.test.runner.AndroidJUnitRunner';

const started = [];
afterEach(() => Promise.all(started.splice(0).map((android) => android.close())));

export async function start(options = {}) {
  const android = await startVirtualAndroid(options);
  started.push(android);
  return android;
}

export function streamOf(bytes) {
  return ReadableStream.from([bytes]);
}

/** The attributes of every element, with its depth. */
export function nodesOf(xml) {
  const nodes = [];
  let depth = 0;
  const parser = new SaxesParser();
  parser.on('opentag', ({ attributes }) => nodes.push({ ...attributes, depth: depth++ }));
  parser.on('closetag', () => depth--);
  parser.write(xml).close();
  return nodes;
}

export function middleOf({ bounds }) {
  const [left, top, right, bottom] = bounds.match(/\d+/g).map(Number);
  return [Math.round((left + right) / 2), Math.round((top + bottom) / 2)];
}

export async function dial({ host, port, serial }) {
  const socket = connectTcp({ host, port, noDelay: true }).on('error', () => undefined);
  const serializer = new AdbPacketSerializeStream();
  const sink = new Consumable.WritableStream({ write: (chunk) => void socket.write(Buffer.from(chunk)) });
  serializer.readable.pipeTo(sink).catch(() => undefined);
  const readable = ReadableStream.from(socket).pipeThrough(new StructDeserializeStream(AdbPacket));
  const connection = { readable, writable: serializer.writable };
  const adb = new Adb(await AdbDaemonTransport.authenticate({ serial, connection, credentialStore: undefined }));
  adb.disconnected.catch(() => undefined);
  return adb;
}

export async function openPort(adb, port) {
  const { readable, writable } = await adb.createSocket(`tcp:${port}`);
  const writer = writable.getWriter();
  const socket = new Duplex({
    read: () => undefined,
    write: (chunk, _, done) => writer.write(chunk).then(() => done(), done),
  });
  const end = () => socket.push(null);
  readable.pipeTo(new WritableStream({ write: (chunk) => void socket.push(chunk) })).then(end, end);
  return socket;
}

/** A phone, reached through @yume-chan/adb. */
export async function connect(options = {}) {
  const android = await start(options);
  const adb = await dial(android);
  const run = (line) => adb.subprocess.shellProtocol.spawnWaitText([line]);
  const sh = async (line) => (await run(line)).stdout.trimEnd();
  const push = async (filename, bytes) => {
    const sync = await adb.sync();
    await sync.write({ filename, file: streamOf(bytes) });
    await sync.dispose();
  };
  const install = async (path) => {
    await push('/data/local/tmp/a.apk', readFileSync(path));
    return sh('pm install -r /data/local/tmp/a.apk');
  };
  const dump = async () => nodesOf(await sh('uiautomator dump /sdcard/d.xml >/dev/null && cat /sdcard/d.xml'));
  return { ...android, adb, run, sh, push, install, dump };
}

/** Starts UiAutomator2 on a phone that has it, and opens a session. */
export async function startRunner({ adb, run, phone }) {
  const starts = () => phone.log.ofType('device').filter(({ change }) => change === 'runner_started').length;
  const before = starts();
  const ended = run(INSTRUMENT).catch(() => undefined);
  await until(() => starts() > before);
  const raw = async (method, path, body) => {
    const client = new Client('http://phone', {
      connect: (_, done) => void openPort(adb, 6790).then((socket) => done(null, socket), done),
    });
    try {
      const reply = await client.request({ method, path, body: body && JSON.stringify(body) });
      return { status: reply.statusCode, ...(await reply.body.json()) };
    } finally {
      await client.destroy();
    }
  };
  const newSession = async () => (await raw('POST', '/session', { capabilities: {} })).sessionId;
  let id = await newSession();
  const call = (method, path, body) => raw(method, `/session/${id}${path}`, body);
  const get = async (path) => (await call('GET', path)).value;
  const post = async (path, body = {}) => (await call('POST', path, body)).value;
  const source = async () => nodesOf(await get('/source'));
  const find = async (name) => (await source()).find((node) => node['resource-id']?.endsWith(`:id/${name}`));
  const tap = async (name) => {
    const [x, y] = middleOf(await find(name));
    const actions = [{ type: 'pointerMove', x, y, duration: 0 }, { type: 'pointerDown' }, { type: 'pointerUp' }];
    await post('/actions', { actions: [{ type: 'pointer', id: 'finger', actions }] });
  };
  const renew = async () => (id = await newSession());
  return { raw, call, get, post, source, find, tap, renew, ended };
}

export async function connectRunner(options = {}) {
  const android = await connect(options);
  await android.install(SERVER_APK);
  await android.install(TEST_APK);
  return { ...android, ...(await startRunner(android)) };
}
