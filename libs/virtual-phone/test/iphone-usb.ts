import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { build, buildBinary, parse } from 'plist';
import yazl from 'yazl';
import { startVirtualIphone, startVirtualUsbmuxd } from '../src/iphone/index.js';

const started = [];
afterEach(() => Promise.all(started.splice(0).map((server) => server.close())));

export function closeLater(server) {
  started.push(server);
  return server;
}

/** A usbmuxd with one phone for each set of options. */
export async function plugIn(...options) {
  const usbmuxd = closeLater(await startVirtualUsbmuxd());
  const iphones = [];
  for (const each of options.length > 0 ? options : [{}]) iphones.push(closeLater(await startVirtualIphone(each)));
  for (const iphone of iphones) usbmuxd.plug(iphone);
  return { usbmuxd, address: usbmuxd.address, iphones, iphone: iphones[0], ...iphones[0] };
}

export async function dial(address) {
  const [host, port] = address.split(':');
  const socket = connect(Number(port), host).on('error', () => undefined);
  await once(socket, 'connect');
  return socket;
}

export function muxFrame(message, tag = 1) {
  const body = Buffer.from(build(message));
  return Buffer.concat([Buffer.from(Uint32Array.of(16 + body.length, 1, 8, tag).buffer), body]);
}

/** A raw usbmux connection. `messages` gathers all that usbmuxd sends. */
export async function muxClient(address) {
  const socket = await dial(address);
  const messages = [];
  let pending = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= 16 && pending.length >= pending.readUInt32LE()) {
      messages.push(parse(pending.subarray(16, pending.readUInt32LE())));
      pending = pending.subarray(pending.readUInt32LE());
    }
  });
  async function ask(message) {
    const place = messages.length;
    socket.write(muxFrame(message));
    while (messages.length <= place) await once(socket, 'data');
    return messages[place];
  }
  return { socket, messages, ask };
}

/** usbmuxd's result: 0 connected, 2 no such device, 3 refused. */
export async function tryPort(address, DeviceID, port) {
  const { socket, ask } = await muxClient(address);
  const reply = await ask({ MessageType: 'Connect', DeviceID, PortNumber: ((port & 0xff) << 8) | (port >> 8) });
  socket.destroy();
  return reply.Number;
}

export function ipa(info, { signed = true, padding = Buffer.alloc(0) } = {}) {
  const zip = new yazl.ZipFile();
  zip.addBuffer(Buffer.from(buildBinary({ CFBundleIdentifier: 'inner' })), 'Payload/A.app/PlugIns/B.appex/Info.plist');
  zip.addBuffer(padding, 'Payload/A.app/A', { compress: false });
  if (info) zip.addBuffer(Buffer.from(buildBinary(info)), 'Payload/A.app/Info.plist');
  if (signed) zip.addBuffer(Buffer.from(build({})), 'Payload/A.app/_CodeSignature/CodeResources');
  zip.end();
  return buffer(zip.outputStream);
}

export const NOTES = {
  CFBundleIdentifier: 'com.example.notes',
  CFBundleName: 'Notes & <more>',
  CFBundleExecutable: 'NotesApp',
  CFBundleShortVersionString: '2.1',
  MinimumOSVersion: '17.0',
};
