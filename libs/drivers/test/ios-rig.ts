import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { buildBinary } from 'plist';
import yazl from 'yazl';
import { until } from '../../../test/support/shell.js';
import { startVirtualIphone, startVirtualUsbmuxd } from '../../virtual-phone/src/iphone/index.js';
import { discoverIphones, findGoIos, writeRunnerRecord } from '../src/ios/index.js';

export const TRAILHEAD = 'dev.tapyard.trailhead';
export const RUNNER = 'com.example.runner.xctrunner';
export const DEDICATED = { mode: 'dedicated' };
export const HEALTHY = { healthy: true };
export const realGoIos = findGoIos({});

export const besideSpecs = (name) => fileURLToPath(new URL(name, import.meta.url));
export const tapAt = (x, y) => [[{ start: { x, y }, moves: [{ to: { x, y }, ms: 20 }] }]];
export const changes = ({ phone }, change) => phone.log.ofType('device').filter((event) => event.change === change);

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  // In a container, nobody may be there to collect an orphan that has ended.
  return !(existsSync(`/proc/${pid}/stat`) && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')));
}

/** A host's side of one spec: its folder, what it was told, and all that must be closed. */
class Rig {
  folder = mkdtempSync(join(tmpdir(), 'tapyard-ios-'));
  devices = new Map();
  news = [];
  closing = [];

  closeLater(thing) {
    this.closing.push(thing);
    return thing;
  }

  async watch(discover, env) {
    const discovery = discover({
      dataDir: this.folder,
      env,
      say: (line) => this.news.push(line),
      attached: (device) => {
        this.news.push(`attached ${device.facts.name}`);
        this.devices.set(device.facts.serial, this.closeLater(device));
      },
      detached: (serial) => {
        const device = this.devices.get(serial);
        this.news.push(`detached ${device.facts.name}`);
        this.devices.delete(serial);
        void device.close();
      },
    });
    await this.closeLater(discovery).ready;
  }

  goIosEnv(address) {
    return {
      USBMUXD_SOCKET_ADDRESS: address,
      TAPYARD_GO_IOS: besideSpecs('ios-scripted-go-ios.js'),
      REAL_GO_IOS: realGoIos,
      SCRIPT_FOLDER: this.folder,
    };
  }

  script({ udid, controlUrl }, faults = {}) {
    writeFileSync(join(this.folder, `${udid}.json`), JSON.stringify({ controlUrl, ...faults }));
  }

  async phone(options) {
    const iphone = this.closeLater(await startVirtualIphone(options));
    this.script(iphone);
    return iphone;
  }

  /** A usbmuxd with a phone for each set of options, which this host watches. */
  async plugIn(...options) {
    const usbmuxd = this.closeLater(await startVirtualUsbmuxd());
    const iphones = await Promise.all(options.map((each) => this.phone(each)));
    for (const iphone of iphones) usbmuxd.plug(iphone);
    await this.watch(discoverIphones, this.goIosEnv(usbmuxd.address));
    const devices = await Promise.all(iphones.map((iphone) => this.deviceOf(iphone)));
    return { usbmuxd, iphones, devices, iphone: iphones[0], device: devices[0], driver: devices[0]?.driver };
  }

  deviceOf({ udid }) {
    return until(() => this.devices.get(udid));
  }

  /** What `tapyard setup` leaves behind. */
  async setUp(record = {}) {
    const ipa = await this.build({ CFBundleIdentifier: RUNNER, CFBundleName: 'Runner' });
    await writeRunnerRecord(this.folder, {
      bundleId: RUNNER,
      ipa,
      expiresAt: '2999-01-01T00:00:00Z',
      udids: [],
      ...record,
    });
  }

  async build(info, { folder = 'Payload/A.app', binary = Buffer.from('code'), mode = 0o100755, signed = true } = {}) {
    const zip = new yazl.ZipFile();
    zip.addBuffer(Buffer.from(buildBinary({ CFBundleExecutable: 'A', ...info })), `${folder}/Info.plist`);
    zip.addBuffer(binary, `${folder}/A`, { mode, compress: false });
    if (signed) zip.addBuffer(Buffer.from('seal'), `${folder}/_CodeSignature/CodeResources`);
    zip.end();
    const file = join(this.folder, randomUUID());
    writeFileSync(file, await buffer(zip.outputStream));
    return file;
  }

  /** Each run of go-ios so far. */
  get calls() {
    const file = join(this.folder, 'calls.jsonl');
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line));
  }
}

export function withRig(spec) {
  return async (...row) => {
    const rig = new Rig();
    try {
      await spec(rig, ...row);
    } finally {
      for (const thing of rig.closing.toReversed()) await thing.close();
      rmSync(rig.folder, { recursive: true, force: true });
    }
  };
}

/**
 * Declares specs that mostly wait, and so run side by side. `it.concurrent` will not do: once one of its specs has
 * ended, jest refuses `import()` to the others.
 */
export function sideBySide({ skip = false } = {}) {
  const bodies = [];
  let outcomes;
  beforeAll(async () => (outcomes = await Promise.allSettled(bodies.map((body) => body()))), 180_000);
  return (name, body) => {
    const place = bodies.push(withRig(body)) - 1;
    (skip ? it.skip : it)(name, () => {
      if (outcomes[place].status === 'rejected') throw outcomes[place].reason;
    });
  };
}
