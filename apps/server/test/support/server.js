import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { giveBlankDatabase } from '../../../../test/support/blank-database.js';

const started = [];
const folders = [];

export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'tapyard-server-')));
  return folders.at(-1);
}

/** Ends every server that was started, and removes every folder. */
export async function cleanUp() {
  await Promise.all(started.splice(0).map((server) => server.kill()));
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

export class ServerProcess {
  log = '';

  constructor({ dataDir = scratchFolder(), port = 0, execArgv = [], isCold = false, ...options } = {}) {
    this.dataDir = dataDir;
    this.options = { dataDir, port, env: {}, ...options };
    this.execArgv = execArgv;
    this.isCold = isCold;
    started.push(this);
  }

  /** Rejects with what `startServer` rejected with. A restart keeps the port. */
  async start() {
    if (!this.isCold && !this.options.env.DATABASE_URL) giveBlankDatabase(this.dataDir);
    this.child = fork(fileURLToPath(new URL('serve.js', import.meta.url)), [JSON.stringify(this.options)], {
      execArgv: this.execArgv,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.child.stderr.on('data', (chunk) => (this.log += chunk));
    this.exited = once(this.child, 'exit');
    const [outcome] = await Promise.race([once(this.child, 'message'), this.exited]);
    if (!outcome?.url) {
      await this.exited;
      throw Object.assign(new Error(`The server ended. ${this.log}`), outcome?.error);
    }
    Object.assign(this, JSON.parse(readFileSync(join(this.dataDir, 'credentials.json'), 'utf8')));
    this.options.port = Number(new URL(this.url).port);
    return this;
  }

  /** Resolves with the exit code, once the process has nothing left to keep it alive. */
  async stop() {
    this.child.disconnect();
    return (await this.exited)[0];
  }

  async kill() {
    this.child?.kill('SIGKILL');
    await this.exited;
  }

  async request(method, path, { body, token = this.token, signal } = {}) {
    const response = await fetch(this.url + (path.startsWith('/') ? path : `/api/v1/${path}`), {
      method,
      signal,
      headers: { connection: 'close', ...(token && { authorization: `Bearer ${token}` }) },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  /** Answers the body of a request that must succeed. */
  async ok(method, path, body, options) {
    const answer = await this.request(method, path, { body, ...options });
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(answer.body)} ${this.log}`);
    return answer.body;
  }

  lease(id, more) {
    return this.ok('POST', 'sessions', { device: { id }, wait: 60, ...more });
  }

  call(session, tool, args = {}, options = {}) {
    return this.ok('POST', `sessions/${session.id}/tools/${tool}`, args, { token: session.token, ...options });
  }

  session({ id }, query = '') {
    return this.ok('GET', `sessions/${id}${query}`);
  }

  end({ id }) {
    return this.ok('DELETE', `sessions/${id}`);
  }

  async device(id) {
    return (await this.ok('GET', 'devices')).items.find((device) => device.id === id);
  }

  finished({ id }) {
    return this.ok('GET', `runs/${id}?wait=90`);
  }
}
