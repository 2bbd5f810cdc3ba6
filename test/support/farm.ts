import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FarmClient } from '#client';
import { giveBlankDatabase } from './blank-database.js';
import { freshServices } from './services.js';
import { ROOT, Shell, until } from './shell.js';

export const EXAMPLE = join(ROOT, 'examples/sign-up.json');
export const SAMPLE_APP = 'dev.tapyard.trailhead';
export const DEMO_IDS = ['virtual-iphone', 'virtual-android'];
export const PLATFORMS = ['ios', 'android'];
/** What the phone's log shows for one sign-up, by the id of the view that took each touch. */
export const SIGN_UP_TOUCHES = ['create-account', 'name', 'email', 'password', 'terms', 'sign-up', 'tab-profile'];

/** A virtual phone's own account of what happened to it. */
export class PhoneControl {
  constructor(url) {
    this.url = url;
  }

  async ask(method, path, body) {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(this.url + path, { method, ...(body && { headers, body: JSON.stringify(body) }) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  log() {
    return this.ask('GET', '/log');
  }

  async device() {
    return (await this.ask('GET', '/truth')).device;
  }

  /** What was done to the phone apart from its screen, such as `install com.example.app`. */
  async changes() {
    const changes = (await this.log()).events.filter(({ type }) => type === 'device');
    return changes.map(({ change, app }) => (app ? `${change} ${app}` : change));
  }

  async touchedIds() {
    return (await this.log()).touches.map(({ view }) => view?.id);
  }
}

/** `tapyard up --demo` from the built CLI: embedded, or on the real services when the environment names them. */
export class Farm {
  shell = new Shell();
  data = join(this.shell.folder, "Ada's farm");

  /** `env` holds settings for the server. With `discover`, it must also say where usbmuxd and adb are. */
  async start({ args = [], env = {}, discover = false, isCold = false } = {}) {
    this.services ??= await freshServices();
    if (!isCold && !this.services.DATABASE_URL) giveBlankDatabase(join(this.data, 'server'));
    const options = ['--demo', ...(discover ? [] : ['--no-discover']), '--port', '0', '--data', this.data, ...args];
    this.up = this.shell.start(['up', ...options], { ...this.services, ...env });
    await until(() => {
      if (this.up.isOver) throw new Error(`The farm did not start:\n${this.up.stdout}${this.up.stderr}`);
      return existsSync(join(this.data, 'credentials.json'));
    });
    this.credentials = this.read('credentials.json');
    this.client = new FarmClient(this.credentials);
    return this;
  }

  /** The iPhone, which a request for any phone is given first. */
  get phone() {
    return this.phones.ios;
  }

  get phones() {
    const [ios, android] = this.read('virtual.json').map(({ controlUrl }) => new PhoneControl(controlUrl));
    return { ios, android };
  }

  read(file) {
    return JSON.parse(readFileSync(join(this.data, file), 'utf8'));
  }

  /** Starts a command against this farm. */
  command(...args) {
    return this.shell.start(args, { TAPYARD_DATA: this.data });
  }

  run(...args) {
    return this.command(...args).ended;
  }

  async lease(device = {}) {
    const session = await this.client.openSession({ device, wait: 60 });
    if (session.state !== 'active') throw new Error(`No phone was granted: ${session.reason}`);
    return session;
  }

  /** Ends every session, and waits until the demo phones have been cleaned. */
  async release() {
    for (const { id } of await this.client.sessions()) await this.client.endSession(id);
    await until(async () =>
      (await this.client.devices()).every(({ id, state }) => state === 'ready' || !DEMO_IDS.includes(id)),
    );
  }

  /** Leaves the demo phones free and as new, with empty logs. */
  async reset() {
    await this.release();
    for (const phone of Object.values(this.phones)) {
      await phone.ask('POST', '/reset', {});
      await phone.ask('DELETE', '/log', {});
    }
  }

  close() {
    return this.shell.close();
  }
}
