import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/** Reads `+pid` and `-pid` lines. Its input ends when the process that writes them does, however that dies. */
const SOURCE = `
const pids = new Set();
const signalAll = (signal) => {
  for (const pid of pids) {
    try { process.kill(pid, signal); } catch { pids.delete(pid); }
  }
};
require('node:readline').createInterface({ input: process.stdin })
  .on('line', (line) => (line[0] === '+' ? pids.add(Number(line.slice(1))) : pids.delete(Number(line.slice(1)))))
  .on('close', () => {
    signalAll('SIGINT');
    const end = Date.now() + 2000;
    setInterval(() => {
      signalAll(Date.now() < end ? 0 : 'SIGKILL');
      if (pids.size === 0 || Date.now() >= end) process.exit();
    }, 50);
  });
`;

const watched = new Set<number>();
let reaper: ChildProcess | undefined;

function startReaper(): ChildProcess {
  // In a process group of its own, so that a signal to ours does not end it first.
  const started = spawn(process.execPath, ['-e', SOURCE], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  const forget = (): void => {
    if (reaper === started) reaper = undefined;
  };
  started.on('error', forget).on('exit', forget).unref();
  (started.stdin as Socket).on('error', forget).unref();
  for (const pid of watched) started.stdin.write(`+${pid}\n`);
  return started;
}

/** Has the child ended when this process ends, even by SIGKILL. */
export function endWithThisProcess(child: ChildProcess): void {
  const { pid } = child;
  // On Windows, libuv puts children in a job that ends with their parent.
  if (pid === undefined || process.platform === 'win32') return;
  reaper ??= startReaper();
  watched.add(pid);
  reaper.stdin?.write(`+${pid}\n`);
  child.once('exit', () => {
    watched.delete(pid);
    reaper?.stdin?.write(`-${pid}\n`);
  });
}
