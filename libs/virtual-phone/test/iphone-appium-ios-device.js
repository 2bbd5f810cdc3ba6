// Jest cannot import appium-ios-device, so the spec sends this process the calls to make.
import { readFile } from 'node:fs/promises';
import { get } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { services, utilities } from 'appium-ios-device';

async function using(starting, use) {
  const service = await starting;
  try {
    return await use(service);
  } finally {
    service.close();
  }
}

const report = (event) => process.send({ event });

const calls = {
  ...utilities,
  async wda(udid, path) {
    const socket = await utilities.connectPort(udid, 8100);
    return json(await new Promise((resolve) => get({ path, createConnection: () => socket.resume() }, resolve)));
  },
  async firstBytes(udid, port) {
    const socket = await utilities.connectPort(udid, port);
    socket.write('GET / HTTP/1.0\r\n\r\n');
    for await (const chunk of socket) return chunk.toString('latin1');
  },
  value: (udid, query) => using(utilities.startLockdownSession(udid), (lockdown) => lockdown.getValue(query)),
  apps: (udid, method, ...parameters) =>
    using(services.startInstallationProxyService(udid), (proxy) => proxy[method](...parameters)),
  push: (udid, file, path) =>
    using(services.startAfcService(udid), async (afc) => {
      const content = await readFile(file);
      const pieces = [content.subarray(0, 100), content.subarray(100)];
      await pipeline(pieces, await afc.createWriteStream(path, { autoDestroy: true }));
      return (await afc.getFileInfo(path)).size;
    }),
  async observe(udid, name) {
    const proxy = await services.startNotificationProxyService(udid);
    proxy.observeNotification(name, { notification: () => report(name) });
  },
  async syslog(udid) {
    (await services.startSyslogService(udid)).start(report);
  },
  crashes: (udid) =>
    using(services.startCrashLogService(udid), async (afc) => {
      const reports = {};
      await afc.walkDir('/', true, async (path, isFolder) => {
        if (!isFolder) reports[path] = await text(await afc.createReadStream(path, { autoDestroy: true }));
      });
      return reports;
    }),
};

process.on('message', ({ address, name, parameters }) => {
  process.env.USBMUXD_SOCKET_ADDRESS = address;
  calls[name](...parameters).then(
    (value) => process.send({ value }),
    (error) => process.send({ error: error.message }),
  );
});
process.on('disconnect', () => process.exit());
