// A computer with virtual iPhones on a virtual usbmuxd, and every outside address on loopback.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';
import { buildBinary } from 'plist';
import yazl from 'yazl';
import { findGoIos } from '../../../libs/drivers/src/ios/go-ios.js';
import { AUTHORITY_PEM, MockApple, serve } from '../../../libs/drivers/test/ios-setup-apple.js';
import { startVirtualIphone, startVirtualUsbmuxd } from '../../../libs/virtual-phone/src/iphone/index.js';
import { ROOT, Shell } from '../../../test/support/shell.js';

export const REAL_GO_IOS = findGoIos({});
export const APP = 'WebDriverAgentRunner-Runner.app';
export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** `files` maps a name to its content, or to its content and mode. */
export function zipOf(files) {
  const zip = new yazl.ZipFile();
  for (const [name, file] of Object.entries(files)) {
    const [content, mode = 0o100644] = Array.isArray(file) ? file : [file];
    zip.addBuffer(Buffer.from(content), name, { mode });
  }
  zip.end();
  return buffer(zip.outputStream);
}

/** An unsigned arm64 Mach-O with no code: a header, __TEXT and __LINKEDIT (mach-o/loader.h). */
function machO(fileType) {
  const PAGE = 0x4000;
  const file = Buffer.alloc(PAGE + 16);
  [0xfeedfacf, 0x0100000c, 0, fileType, 2, 144].forEach((word, index) => file.writeUInt32LE(word, index * 4));
  const segments = [
    ['__TEXT', 32, [0, PAGE, 0, PAGE]],
    ['__LINKEDIT', 104, [PAGE, PAGE, PAGE, 16]],
  ];
  for (const [name, at, extents] of segments) {
    file.writeUInt32LE(0x19, at);
    file.writeUInt32LE(72, at + 4);
    file.write(name, at + 8);
    extents.forEach((extent, index) => file.writeBigUInt64LE(BigInt(extent), at + 24 + index * 8));
  }
  return [file, 0o100755];
}

export function runnerZip(platform = 'iPhoneOS') {
  const info = (CFBundleIdentifier, CFBundleExecutable) =>
    buildBinary({ CFBundleIdentifier, CFBundleExecutable, CFBundleSupportedPlatforms: [platform] });
  const tests = `${APP}/PlugIns/WebDriverAgentRunner.xctest`;
  return zipOf({
    [`${APP}/Info.plist`]: info('com.facebook.WebDriverAgentRunner.xctrunner', 'WebDriverAgentRunner-Runner'),
    [`${APP}/WebDriverAgentRunner-Runner`]: machO(2),
    [`${tests}/Info.plist`]: info('com.facebook.WebDriverAgentRunner', 'WebDriverAgentRunner'),
    [`${tests}/WebDriverAgentRunner`]: machO(8),
  });
}

export class Bench {
  shell = new Shell();
  hostDir = join(this.shell.folder, '.tapyard/host');
  /** What the download server has, by path. */
  files = {};
  downloads = [];
  /** Each go-ios command, as its words. */
  commands = [];
  hasAutomation = true;
  mountError;
  servers = [];

  static async start() {
    const bench = new Bench();
    const { shell } = bench;
    const started = [MockApple.start(), startVirtualUsbmuxd(), serve((...both) => void bench.answer(...both))];
    const [apple, usbmuxd, web] = await Promise.all(started);
    // go-ios's signer asks Apple for two certificates, and has copies for when its proxy refuses.
    web.server.on('connect', (_request, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
    bench.servers.push(apple, usbmuxd, web);
    const nothing = join(shell.folder, 'nothing');
    Object.assign(shell.env, {
      PATH: nothing,
      USBMUXD_SOCKET_ADDRESS: usbmuxd.address,
      ADB_SERVER_SOCKET: `localfilesystem:${nothing}`,
      TAPYARD_USB_ROOT: shell.folder,
      TAPYARD_GO_IOS: join(ROOT, 'apps/cli/test/setup-go-ios.js'),
      TAPYARD_ASC_URL: apple.url,
      TAPYARD_WDA_URL: web.url,
      TAPYARD_PLATFORM_TOOLS_URL: `${web.url}/tools.zip`,
      HTTPS_PROXY: web.url,
      BENCH_AUTHORITY: AUTHORITY_PEM,
      BENCH_URL: web.url,
      BENCH_GO_IOS: REAL_GO_IOS,
    });
    const key = ['--asc-key-id', apple.keyId, '--asc-issuer-id', apple.issuerId];
    key.push('--asc-key-file', bench.write('AuthKey.p8', apple.keyPem));
    const runner = ['--runner', bench.write('wda.zip', await runnerZip())];
    return Object.assign(bench, { apple, usbmuxd, key, runner });
  }

  async plug(options = {}) {
    const iphone = await startVirtualIphone({ runner: 'absent', stream: false, ...options });
    this.servers.push(iphone);
    this.usbmuxd.plug(iphone);
    return iphone;
  }

  write(name, content, mode) {
    const path = join(this.shell.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
    return name;
  }

  get record() {
    const file = join(this.hostDir, 'ios/runner.json');
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  }

  ran(command) {
    return this.commands.filter((words) => words.join(' ').startsWith(command));
  }

  async answer(request, response) {
    if (request.method === 'GET') {
      // go-ios asks its agent for /health.
      if (request.url.endsWith('.zip')) this.downloads.push(request.url);
      return response.writeHead(this.files[request.url] ? 200 : 404).end(this.files[request.url]);
    }
    const words = await json(request);
    this.commands.push(words);
    const iphone = this.servers.find(({ udid }) => words.includes(`--udid=${udid}`));
    if (words[0] === 'image') return response.end(this.mountError);
    if (words[0] !== 'runwda') return response.end();
    if (!this.hasAutomation) return response.end('Timed out while enabling automation mode.');
    iphone.startRunner();
    response.on('close', () => iphone.device.runner.stop()).flushHeaders();
  }

  async close() {
    await this.shell.close();
    await Promise.all(this.servers.map((server) => server.close()));
  }
}
