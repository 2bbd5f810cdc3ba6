// Stands in for go-ios 1.2.0 where the virtual phone cannot answer it: disk images, tunnels, testmanagerd and
// instruments. Its messages and exit codes are those of main.go, cmd_device_testing.go and ios/tunnel/tunnel_api.go.
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const { SCRIPT_FOLDER, REAL_GO_IOS, GO_IOS_AGENT_HOST: host, GO_IOS_AGENT_PORT: port } = process.env;
const args = process.argv.slice(2);
const udid = args.at(-1).replace('--udid=', '');
const script = JSON.parse(readFileSync(join(SCRIPT_FOLDER, `${udid}.json`), 'utf8'));

const note = (entry) => appendFileSync(join(SCRIPT_FOLDER, 'calls.jsonl'), `${JSON.stringify(entry)}\n`);
const log = (level, msg, more) => console.error(JSON.stringify({ time: new Date(), level, msg, ...more }));
const tell = (path) => fetch(script.controlUrl + path, { method: 'POST', body: '{}' });

function fail(msg, more) {
  log('ERROR', msg, more);
  process.exit(1);
}

async function hasTunnel() {
  return fetch(`http://${host}:${port}/tunnel/${udid}`).then(
    ({ ok }) => ok,
    () => false,
  );
}

function real() {
  // Every command asks its agent for /health.
  const env = { ...process.env, GO_IOS_AGENT_PORT: new URL(script.controlUrl).port };
  process.exit(spawnSync(REAL_GO_IOS, args, { env, stdio: 'inherit' }).status);
}

const commands = {
  pair: real,
  devmode: real,
  image() {
    if (script.hasMounter) real();
    else if (args[1] === 'list') log('INFO', script.refusesImage ? 'none' : 'image signature');
    else if (script.imageError) log('ERROR', 'error mounting image', { udid, err: script.imageError });
    else log('INFO', 'success mounting image', { udid });
  },
  tunnel() {
    if (script.tunnelError) log('WARN', 'failed to start tunnel', { udid, error: script.tunnelError });
    const has = (url) => url === `/tunnel/${udid}` && !script.tunnelError;
    createServer(({ url }, response) => response.writeHead(has(url) ? 200 : 404).end()).listen(Number(port), host);
  },
  async runwda() {
    if (!(await hasTunnel()))
      fail('Failed running WDA', { error: 'cannot create a tunnel connection to testmanagerd' });
    const started = await tell('/startRunner');
    if (!started.ok) fail('Failed running WDA', { error: `cannot start test runner: ${(await started.json()).error}` });
    process.on('SIGINT', () => void tell('/faults/crashRunner').finally(() => process.exit(0)));
    while ((await (await fetch(`${script.controlUrl}/truth`)).json()).runner !== 'crashed') await sleep(500);
    fail('WDA process ended unexpectedly');
  },
  async devicestate() {
    if (!(await hasTunnel())) fail('failed to connect to deviceStateControl');
    process.on('SIGINT', () => {
      note({ udid, args: ['disabled', args[3]] });
      process.exit(0);
    });
    log('INFO', `Profile ${args[2]} - ${args[3]} is active! waiting for SIGTERM..`);
    await sleep(600_000);
  },
};

note({ udid, args: args.slice(0, -1), pid: process.pid, agent: `${host}:${port}` });
await commands[args[0]]();
