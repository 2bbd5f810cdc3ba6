import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'bin/tapyard.js');

/** Waits until `check` answers something truthy, and answers that. */
export async function until(check, describe = () => `${check}`) {
  const giveUpAt = Date.now() + 90_000;
  while (Date.now() < giveUpAt) {
    const found = await check();
    if (found) return found;
    await sleep(40);
  }
  throw new Error(`Gave up waiting for ${describe()}`);
}

/** A running command, in a process group of its own as under a terminal. */
class Running {
  stdout = '';
  stderr = '';
  isOver = false;

  constructor(command, args, options) {
    this.child = spawn(command, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of ['stdout', 'stderr'])
      this.child[stream].setEncoding('utf8').on('data', (text) => (this[stream] += text));
    // The pipes close only when every process that inherited them has ended too.
    this.ended = new Promise((resolve) => {
      this.child.on('close', (code) => {
        this.isOver = true;
        resolve({ code, stdout: this.stdout, stderr: this.stderr });
      });
    });
  }

  printed(pattern) {
    const describe = () => `${pattern} in:\n${this.stdout}${this.stderr}`;
    return until(() => {
      const match = pattern.exec(this.stdout + this.stderr);
      if (!match && this.isOver) throw new Error(`The command ended without ${describe()}`);
      return match;
    }, describe);
  }

  /** As Ctrl-C does, by default. */
  signalGroup(signal = 'SIGINT') {
    try {
      if (!this.isOver) process.kill(-this.child.pid, signal);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
    return this.ended;
  }
}

/** Runs the built CLI as a new user would: in an empty home folder, with none of this process's settings. */
export class Shell {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'tapyard-')));
  env = { HOME: this.folder, TMPDIR: this.folder, PATH: '/usr/bin:/bin', TAPYARD_ADB_NO_START: '1' };
  started = [];

  start(args, env = {}) {
    return this.spawn(process.execPath, [BIN, ...args], env);
  }

  run(args, env) {
    return this.start(args, env).ended;
  }

  paste(line) {
    return this.spawn('/bin/sh', ['-c', line]).ended;
  }

  /** Answers the name, which is relative to the shell's folder. */
  write(name, content) {
    writeFileSync(join(this.folder, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
    return name;
  }

  spawn(command, args, env) {
    const running = new Running(command, args, { cwd: this.folder, env: { ...this.env, ...env } });
    this.started.push(running);
    return running;
  }

  async close() {
    await Promise.all(this.started.map((running) => running.signalGroup('SIGKILL')));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
