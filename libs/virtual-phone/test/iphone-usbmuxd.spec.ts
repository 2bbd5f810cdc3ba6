import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'plist';
import { until } from '../../../test/support/shell.js';
import { startVirtualIphone } from '../src/iphone/index.js';
import { closeLater, dial, muxClient, muxFrame, plugIn, tryPort } from './iphone-usb.js';

const LIST = { MessageType: 'ListDevices' };
const TO_LOCKDOWN = { MessageType: 'Connect', DeviceID: 1, PortNumber: 32498 };

async function exchange(socket, bytes) {
  socket.write(bytes);
  return (await once(socket, 'data'))[0];
}

async function lockdown(address) {
  const socket = await dial(address);
  await exchange(socket, muxFrame(TO_LOCKDOWN));
  return async (request) => {
    const frame = muxFrame(request).subarray(12);
    frame.writeUInt32BE(frame.length - 4);
    return parse((await exchange(socket, frame)).subarray(4));
  };
}

describe('the virtual usbmuxd', () => {
  it('announces each coming and going, with a new DeviceID each time', async () => {
    const { address, phone, udid, iphone } = await plugIn();
    const { ask, messages } = await muxClient(address);
    expect(await ask({ MessageType: 'Listen' })).toEqual({ MessageType: 'Result', Number: 0 });
    phone.faults.unplug();
    phone.faults.replug();
    phone.faults.replug();
    phone.faults.reboot(1);
    await until(() => !phone.faults.unplugged);
    phone.faults.unplug();
    phone.reset();
    await iphone.close();
    await until(() => messages.length >= 9);
    const heard = messages.slice(1).map(({ MessageType, DeviceID }) => `${MessageType} ${DeviceID}`);
    expect(heard).toEqual([1, 2, 3, 4].flatMap((id) => [`Attached ${id}`, `Detached ${id}`]));
    expect(messages.at(-2).Properties.SerialNumber).toBe(udid);
  });

  it('cuts connections on unplugging, and refuses old ids and closed ports', async () => {
    const { address, phone } = await plugIn();
    const { socket, ask } = await muxClient(address);
    await ask(TO_LOCKDOWN);
    phone.faults.unplug();
    await once(socket, 'close');
    phone.faults.replug();
    expect(await tryPort(address, 1, 8100)).toBe(2);
    expect(await tryPort(address, 2, 8100)).toBe(0);
    expect(await tryPort(address, 2, 8101)).toBe(3);
    phone.faults.crashRunner();
    expect([await tryPort(address, 2, 8100), await tryPort(address, 2, 9100)]).toEqual([3, 3]);
  });

  it('gives a name the same UDID every time, and takes no two alike', async () => {
    const { usbmuxd, udid } = await plugIn({ name: 'One' });
    const twin = closeLater(await startVirtualIphone({ name: 'One' }));
    expect(twin.udid).toBe(udid);
    expect(udid).toMatch(/^[0-9A-F]{8}-[0-9A-F]{16}$/);
    expect(() => usbmuxd.plug(twin)).toThrow('plugged in already');
    await expect(startVirtualIphone({ udid: '../x' })).rejects.toThrow('A udid is');
  });

  it('deletes a pair record', async () => {
    const { address, udid } = await plugIn();
    const { ask } = await muxClient(address);
    const record = (verb) => ask({ MessageType: `${verb}PairRecord`, PairRecordID: udid });
    const { BUID } = await ask({ MessageType: 'ReadBUID' });
    expect(parse((await record('Read')).PairRecordData).SystemBUID).toBe(BUID);
    expect([(await record('Delete')).Number, (await record('Read')).Number]).toEqual([0, 2]);
  });

  it('keeps private values and services from a client without a session', async () => {
    const ask = await lockdown((await plugIn()).address);
    const errorOf = async (request) => (await ask(request)).Error;
    expect(await errorOf({ Request: 'GetValue', Key: 'SerialNumber' })).toBe('GetProhibited');
    expect(await errorOf({ Request: 'GetValue', Domain: 'com.apple.mobile.battery' })).toBe('GetProhibited');
    expect(await errorOf({ Request: 'StartService', Service: 'com.apple.afc' })).toBe('SessionInactive');
    expect(await errorOf({ Request: 'Pair', PairRecord: {} })).toBe('InvalidPairRecord');
  });

  it('reads a request however it is split, and outlives any bytes', async () => {
    const { address } = await plugIn();
    const frame = muxFrame(LIST);
    const before = fc.constantFrom(Buffer.alloc(0), frame.subarray(0, 16), muxFrame(TO_LOCKDOWN));
    const garbage = fc.uint8Array({ maxLength: 400, size: 'max' });
    const property = fc.asyncProperty(before, garbage, fc.nat(frame.length), async (prefix, noise, split) => {
      const noisy = await dial(address);
      await new Promise((resolve) =>
        noisy
          .end(Buffer.concat([prefix, noise]))
          .resume()
          .on('close', resolve),
      );
      const { socket, messages } = await muxClient(address);
      await new Promise((resolve) => socket.setNoDelay().write(frame.subarray(0, split), () => setImmediate(resolve)));
      socket.write(frame.subarray(split));
      await until(() => messages.length > 0);
      socket.destroy();
      expect(messages[0].DeviceList).toHaveLength(1);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

const captures = process.env.TAPYARD_CAPTURES;
(captures ? it : it.skip)('the virtual usbmuxd answers in the shapes that a phone was recorded to', async () => {
  const captured = (name, header) => parse(readFileSync(join(captures, 'ios', `${name}.bin`)).subarray(header));
  const shape = (value) =>
    JSON.parse(JSON.stringify(value, (_, part) => (typeof part === 'object' ? part : typeof part)));
  const { address } = await plugIn();
  const { ask } = await muxClient(address);
  expect(shape(await ask(LIST))).toEqual(shape(captured('usbmux-list-devices', 16)));
  expect(await ask(TO_LOCKDOWN)).toEqual(captured('usbmux-connect-result', 16));
  const askLockdown = await lockdown(address);
  expect(await askLockdown({ Request: 'QueryType' })).toEqual(captured('lockdown-query-type', 4));
  const version = await askLockdown({ Request: 'GetValue', Key: 'ProductVersion' });
  expect(version).toEqual({ ...captured('lockdown-get-value', 4), Value: '18.4' });
});
