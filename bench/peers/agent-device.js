// agent-device's MCP tools, on its hosted WebDriver route, since its own iOS runner needs macOS.
// That route expects a vendor's Appium. Here it gets a local one, behind a relay that answers the request for a session
// (which names an app in the vendor's store) with one that is already open, and passes all else on untouched.
import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { APPIUM_URL, openAppiumSession } from './appium.js';
import { answerOf, serve } from './serving.js';

function relayTo(session) {
  return (request, response) => {
    const { method, url, headers } = request;
    if (url === '/session') return response.end(JSON.stringify({ value: session }));
    const onward = httpRequest(APPIUM_URL + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward).on('error', () => response.destroy());
  };
}

/** The answer is a diff. Applied to the screen before, it must give the screen at rest. */
function isSettled(answer, atRest, before) {
  const items = (text, sign) => [...text.matchAll(new RegExp(`^${sign}@\\S+ (.*")`, 'gm'))].map(([, item]) => item);
  const removed = items(answer, '- ');
  const after = [...items(before, '').filter((item) => !removed.includes(item)), ...items(answer, '\\+ ')];
  return after.sort().join() === items(atRest, '').sort().join();
}

async function start(place) {
  const { name, hardware } = place.iphone.phone.spec;
  const relay = await serve(place, 0, relayTo(await openAppiumSession(place, {})));
  const env = {
    ...place.env,
    AGENT_DEVICE_NO_UPDATE_NOTIFIER: '1',
    AGENT_DEVICE_CLOUD_BASE_URL: relay,
    BROWSERSTACK_USERNAME: 'none',
    BROWSERSTACK_ACCESS_KEY: 'none',
    BROWSERSTACK_WEBDRIVER_ENDPOINT: relay,
    BROWSERSTACK_APP_UPLOAD_ENDPOINT: relay,
    BROWSERSTACK_SESSION_DETAILS_ENDPOINT: relay,
  };
  const folder = join(place.peersDir, 'agent-device/node_modules/agent-device');
  const options = { env, cwd: env.HOME, execPath: place.node };
  const stopDaemon = [join(folder, 'bin/agent-device.mjs'), 'daemon', 'stop'];
  place.atEnd(() => promisify(execFile)(place.node, stopDaemon, options));

  const tools = fork(
    new URL('agent-device-tools.js', import.meta.url),
    [folder, name, hardware.systemVersion],
    options,
  );
  place.atEnd(() => tools.kill());
  const exit = new AbortController();
  tools.on('exit', () => exit.abort());
  async function call(name, args) {
    tools.send({ name, args });
    const [result] = await once(tools, 'message', { signal: exit.signal });
    return answerOf(result);
  }

  const opened = await call('open', { platform: 'ios', app: hardware.settingsAppId });
  if (opened.isError) throw new Error(opened.text);
  return {
    look: () => call('snapshot', { interactiveOnly: true }),
    tap(label, screen) {
      const [ref] = screen.match(new RegExp(`@e\\d+(?=.*"${label}")`));
      return call('press', { target: { kind: 'ref', ref }, settle: true });
    },
    isSettled,
  };
}

export const agentDevice = { name: 'agent-device', needs: ['agent-device', 'appium'], start };
