// No container engine is needed: the files are rendered by their own tools, and what they would run is run here.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import * as plist from 'plist';
import { parseAllDocuments } from 'yaml';
import { ROOT, Shell } from './support/shell.js';

const { TAPYARD_TEST_HELM: HELM, TAPYARD_TEST_COMPOSE: COMPOSE } = process.env;
const SECRETS = { POSTGRES_PASSWORD: 'p', REDIS_PASSWORD: 'r', MINIO_PASSWORD: 'm', TAPYARD_VAULT_KEY: 'v' };
const VALUES = ['publicUrl=https://farm.example.com', 'existingSecret=farm', 'image.repository=example/tapyard'];
const EXTRAS = ['ingress.enabled=true', 'metricsTokenSecret=metrics', 'env[0].name=A,env[0].value=b'];

const shell = new Shell();
afterAll(() => shell.close());

function run(program, args, env) {
  const options = { cwd: ROOT, env: { ...shell.env, ...env }, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(program, args, options);
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout;
}

/** With a public URL, the server does not print the port that it took. */
async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const compose = (args, env) => run(COMPOSE, ['--env-file', '/dev/null', ...args], env);
const helm = (args, values) => run(HELM, [...args, 'deploy/helm/tapyard', '--set', values.join()]);

test("the launchd unit is a property list, and its command is the shell's", () => {
  const { ProgramArguments } = plist.parse(readFileSync(join(ROOT, 'deploy/launchd/dev.tapyard.host.plist'), 'utf8'));
  expect(ProgramArguments[2]).toContain('exec tapyard host');
  run('/bin/sh', ['-n', ...ProgramArguments.slice(1)]);
});

(HELM && COMPOSE ? describe : describe.skip)('with TAPYARD_TEST_HELM and TAPYARD_TEST_COMPOSE', () => {
  test.each(Object.keys(SECRETS))('the compose file has no default for %s', (name) => {
    expect(() => compose(['config', '-q'], { ...SECRETS, [name]: '' })).toThrow(name);
  });

  test.each(VALUES)('the chart has no default for %s', (value) => {
    const others = VALUES.filter((other) => other !== value);
    expect(() => helm(['template', 'farm'], others)).toThrow(`Set ${value.split('=')[0]}`);
  });

  test("the server starts with the chart's arguments, and passes its probes and the compose file's", async () => {
    const { services } = JSON.parse(compose(['--profile', 'demo', 'config', '--format', 'json'], SECRETS));
    expect(helm(['lint', '--strict'], [...VALUES, ...EXTRAS])).toContain('0 chart(s) failed');
    const resources = parseAllDocuments(helm(['template', 'farm'], [...VALUES, ...EXTRAS])).map((one) => one.toJS());
    const specOf = (wanted) => resources.find(({ kind }) => kind === wanted).spec;
    const [container] = specOf('StatefulSet').template.spec.containers;
    expect(services.server.command.slice(0, -1)).toEqual(container.args.slice(0, -1));

    const port = await freePort();
    const onLoopback = container.args.map((argument) => argument.replace('0.0.0.0', '127.0.0.1'));
    await shell.start([...onLoopback, '--port', `${port}`]).printed(/ready at/);
    const statusOf = (path, host) =>
      new Promise((resolve, reject) => {
        const request = get({ host: '127.0.0.1', port, path, headers: { host } });
        request.on('response', (response) => resolve(response.resume().statusCode)).on('error', reject);
      });
    // The kubelet names the pod's address, and the ingress passes on the name that it serves.
    for (const host of ['192.0.2.1:7420', '[2001:db8::1]:7420', specOf('Ingress').rules[0].host]) {
      for (const probe of ['startupProbe', 'readinessProbe', 'livenessProbe']) {
        expect(await statusOf(container[probe].httpGet.path, host)).toBe(200);
      }
    }
    expect(await statusOf('/healthz', 'elsewhere.example.com')).toBe(403);

    const [, , ...check] = services.server.healthcheck.test;
    run(
      process.execPath,
      check.map((argument) => argument.replace('7420', port)),
    );
    expect(new URL(services['demo-host'].environment.TAPYARD_URL).hostname).toBe(services.server.hostname);
  });
});
