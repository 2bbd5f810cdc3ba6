import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from '../../../test/support/shell.js';
import { closeLater, plugIn } from './iphone-usb.js';
import { TRAILHEAD } from './wda-client.js';

const { TAPYARD_TEST_APPIUM: appiumHome, TAPYARD_TEST_NODE: node = process.execPath } = process.env;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function startAppium(usbmuxdAddress) {
  const home = mkdtempSync(join(tmpdir(), 'tapyard-appium-'));
  const port = await freePort();
  const main = join(appiumHome, 'node_modules', 'appium', 'index.js');
  const env = { HOME: home, USERPROFILE: home, APPIUM_HOME: appiumHome, USBMUXD_SOCKET_ADDRESS: usbmuxdAddress };
  const child = spawn(node, [main, '--address', '127.0.0.1', '--port', String(port)], { cwd: home, env });
  const exited = once(child, 'exit');
  closeLater({
    async close() {
      child.kill('SIGKILL');
      await exited;
      rmSync(home, { recursive: true });
    },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await until(() => output.includes('listener started') || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error(output);

  return async (method, path, body?) => {
    const headers = { 'Content-Type': 'application/json' };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${value.message}`);
    return value;
  };
}

(appiumHome ? it : it.skip)("Appium's XCUITest driver opens a session, finds, clicks and types", async () => {
  const { address, udid, wdaUrl, phone } = await plugIn();
  const request = await startAppium(address);
  const alwaysMatch = {
    platformName: 'iOS',
    'appium:automationName': 'XCUITest',
    'appium:udid': udid,
    'appium:platformVersion': '18.4',
    'appium:webDriverAgentUrl': wdaUrl,
    'appium:skipLogCapture': true,
  };
  const { sessionId } = await request('POST', '/session', { capabilities: { alwaysMatch } });
  const get = (path) => request('GET', `/session/${sessionId}${path}`);
  const post = (path, body = {}) => request('POST', `/session/${sessionId}${path}`, body);
  const mobile = (name, options = {}) => post('/execute/sync', { script: `mobile: ${name}`, args: [options] });
  const find = async (using, value) => `/element/${Object.values(await post('/element', { using, value }))[0]}`;

  await mobile('launchApp', { bundleId: TRAILHEAD });
  await post(`${await find('accessibility id', 'create-account')}/click`);
  expect(phone.log.touches).toMatchObject([{ kind: 'tap', view: { id: 'create-account' }, outcome: 'handled' }]);
  const name = await find('-ios predicate string', 'name == "name"');
  await post(`${name}/value`, { text: 'Zoë & co' });
  expect(phone.log.ofType('keys')).toMatchObject([{ field: { id: 'name' }, value: 'Zoë & co' }]);
  expect(await get(`${name}/text`)).toBe('Zoë & co');
  expect(await get('/source')).toContain('value="Zoë &amp; co"');
  expect(await get('/window/rect')).toEqual({ x: 0, y: 0, width: 393, height: 852 });
  expect(await get('/screenshot')).toMatch(/^iVBOR/);

  await mobile('setSimulatedLocation', { latitude: 46.5, longitude: 7.9 });
  expect(phone.device.conditions.location).toEqual({ latitude: 46.5, longitude: 7.9 });
  expect(await mobile('batteryInfo')).toMatchObject({ level: expect.closeTo(0.87), state: 2 });
  await mobile('activateApp', { bundleId: 'com.facebook.WebDriverAgentRunner.xctrunner' });
  await mobile('setClipboard', { content: btoa('copied') });
  expect(phone.device.conditions.clipboard).toBe('copied');

  await request('DELETE', `/session/${sessionId}`);
  expect(phone.log.requests.filter(({ status }) => status !== 200)).toEqual([]);
});
