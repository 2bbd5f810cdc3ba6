// Appium with its XCUITest driver, through plain HTTP. A look is the page source; a tap is find, click and page source.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { until } from '../farm.js';

export const APPIUM_URL = 'http://127.0.0.1:4723';

export async function request(path, body, url = APPIUM_URL) {
  const post = body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(url + path, post);
  const { value } = await response.json();
  if (!response.ok) throw new Error(`Appium ${path}: ${value.message}`);
  return value;
}

async function startServer({ peersDir, node, env, atEnd }) {
  const folder = join(peersDir, 'appium');
  const args = [join(folder, 'node_modules/appium/index.js'), '--address', '127.0.0.1', '--log-level', 'error'];
  const server = spawn(node, args, {
    env: { ...env, APPIUM_HOME: folder },
    cwd: env.HOME,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  atEnd(() => server.kill('SIGKILL') && once(server, 'exit'));
  await until(() => server.exitCode !== null || request('/status').catch(() => false));
}

let started;

/** A session on the WDA that is already running. The server is slow to start, so one serves the whole run. */
export async function openAppiumSession({ iphone, run, atEnd }, settings) {
  await (started ??= startServer(run));
  const alwaysMatch = {
    platformName: 'iOS',
    'appium:automationName': 'XCUITest',
    'appium:udid': iphone.udid,
    'appium:platformVersion': iphone.phone.spec.hardware.systemVersion,
    'appium:webDriverAgentUrl': iphone.wdaUrl,
    'appium:skipLogCapture': true,
  };
  const session = await request('/session', { capabilities: { alwaysMatch } });
  atEnd(() => fetch(`${APPIUM_URL}/session/${session.sessionId}`, { method: 'DELETE' }));
  await request(`/session/${session.sessionId}/appium/settings`, { settings });
  return session;
}

function withSettings(name, settings) {
  async function start(place) {
    const session = `/session/${(await openAppiumSession(place, settings)).sessionId}`;
    const look = async () => ({ text: await request(`${session}/source`) });
    return {
      look,
      async tap(label) {
        const element = await request(`${session}/element`, { using: 'accessibility id', value: label });
        await request(`${session}/element/${Object.values(element)[0]}/click`, {});
        return look();
      },
      isSettled: (answer, atRest) => answer === atRest,
    };
  }
  return { name, needs: ['appium'], start };
}

export const appium = [
  withSettings('Appium', {}),
  withSettings('Appium, idle waits 0', { waitForIdleTimeout: 0, animationCoolOffTimeout: 0 }),
  // The click does not wait. The source waits for animations, and leaves out the two costly attributes.
  withSettings('Appium, tuned', { waitForIdleTimeout: 0, pageSourceExcludedAttributes: 'visible,accessible' }),
];
