import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FarmClient } from '#client';
import { freshServices } from './services.js';
import { ROOT, Shell, until } from './shell.js';

export const EXAMPLE = join(ROOT, 'examples/sign-up.json');
export const SAMPLE_APP = 'dev.tapyard.trailhead';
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

  async touchedIds() {
    return (await this.log()).touches.map(({ view }) => view?.id);
  }
}

/** `tapyard up --demo` from the built CLI: embedded, or on the real services when the environment names them. */
export class Farm {
  shell = new Shell();
  data = join(this.shell.folder, "Ada's farm");

  /** `env` holds settings for the server. */
  async start({ args = [], env = {} } = {}) {
    this.services ??= await freshServices();
    const options = ['--demo', '--no-discover', '--port', '0', '--data', this.data, ...args];
    this.up = this.shell.start(['up', ...options], { ...this.services, ...env });
    await until(() => {
      if (this.up.isOver) throw new Error(`The farm did not start:\n${this.up.stdout}${this.up.stderr}`);
      return existsSync(join(this.data, 'credentials.json'));
    });
    this.credentials = this.read('credentials.json');
    this.client = new FarmClient(this.credentials);
    return this;
  }

  get phone() {
    return new PhoneControl(this.read('virtual.json')[0].controlUrl);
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

  /** Ends every session, and leaves the demo phone free and as new, with an empty log. */
  async reset() {
    for (const { id } of await this.client.sessions()) await this.client.endSession(id);
    await until(async () =>
      (await this.client.devices()).some(({ name, state }) => name === 'Virtual iPhone' && state === 'ready'),
    );
    await this.phone.ask('POST', '/reset', {});
    await this.phone.ask('DELETE', '/log', {});
  }

  close() {
    return this.shell.close();
  }
}
