// Each contender's `start` gives a function that plays files of flows, and answers with each one's verdict.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { startFarm, TAPYARD, until } from '../farm.js';
import { APPIUM_URL, openAppiumSession, request } from '../peers/appium.js';
import { serve } from '../peers/serving.js';
import { distant } from './network.js';

const IMPLICIT_WAIT_MS = 5000;

/** A failed flow is an answer too, so only a program that leaves no report is an error. */
async function reportOf(place, name, program, argumentsFor, env) {
  const folder = mkdtempSync(join(place.env.HOME, 'report-'));
  const output = await new Promise((resolve) => {
    execFile(program, argumentsFor(folder), { env }, (_, stdout, stderr) => resolve(stdout + stderr));
  });
  try {
    return JSON.parse(readFileSync(join(folder, name), 'utf8'));
  } catch {
    throw new Error(`${program} left no report:\n${output}`);
  }
}

export const tapyard = {
  name: 'Tapyard',
  needs: [],
  async start(place) {
    const { iphone, adb, back, roundTripMs, atEnd } = place;
    const farm = await startFarm();
    atEnd(() => farm.close());
    Object.assign(farm.env, place.env, adb?.env, { TAPYARD_ADB_NO_START: '1' });
    const phone = iphone ? ['--no-discover', '--wda', iphone.wdaUrl, '--mjpeg', iphone.mjpegUrl] : [];
    farm.start('host', '--name', 'phone', '--data', join(farm.folder, 'phone'), '--dedicated', ...phone);
    await until(async () => (await farm.client.devices()).some(({ state }) => state === 'ready'));
    const { url, token } = farm.credentials;
    const env = { ...place.env, TAPYARD_URL: await distant(place, url, roundTripMs), TAPYARD_TOKEN: token };
    return async (files) => {
      const replay = (folder) => [TAPYARD, 'replay', ...files, '-e', `BACK=${back}`, '--report', folder];
      const { attempts } = await reportOf(place, 'report.json', process.execPath, replay, env);
      return files.map((file) => attempts.findLast(({ script }) => script.file === file).state);
    };
  },
};

export const maestroRunner = {
  name: 'maestro-runner',
  needs: ['maestro-runner'],
  async start(place) {
    const { peersDir, adb, back } = place;
    const home = join(peersDir, `maestro-runner/node_modules/@devicelab/maestro-runner-linux-${process.arch}`);
    // It has no switch for its update check. This proxy refuses every request, and closes a CONNECT.
    const proxy = await serve(place, 0, (_, response) => response.writeHead(403).end());
    const env = { ...place.env, ...adb.env, MAESTRO_RUNNER_HOME: home, HTTPS_PROXY: proxy, HTTP_PROXY: proxy };
    return async (files) => {
      const options = ['-p', 'android', '--device', adb.serial, 'test', '-e', `BACK=${back}`, '--flatten', '--output'];
      const test = (folder) => [...options, folder, ...files];
      const { flows } = await reportOf(place, 'report.json', join(home, 'bin/maestro-runner'), test, env);
      return files.map((file) => flows.find(({ sourceFile }) => sourceFile.endsWith(file)).status);
    };
  },
};

/** What a test written for Appium would send for the commands of the timed flow: no more than it must. */
function appiumCommands(send, appId, back) {
  const find = async (selector) => {
    const value = selector.id ?? `label == '${selector.replace('${BACK}', back)}'`;
    const element = await send('/element', {
      using: selector.id ? 'accessibility id' : '-ios predicate string',
      value,
    });
    return Object.values(element)[0];
  };
  const mobile = (name, args) => send('/execute/sync', { script: `mobile: ${name}`, args: [args] });
  let touched;
  return {
    async launchApp() {
      await mobile('terminateApp', { bundleId: appId });
      await mobile('launchApp', { bundleId: appId });
    },
    assertVisible: find,
    async tapOn(selector) {
      touched = await find(selector);
      await send(`/element/${touched}/click`, {});
    },
    inputText: (text) => send(`/element/${touched}/value`, { text }),
    pressKey: () => send(`/element/${touched}/value`, { text: '\n' }),
  };
}

export function readFlow(file) {
  const [{ appId }, commands] = parseAllDocuments(readFileSync(file, 'utf8')).map((document) => document.toJS());
  return { appId, commands: commands.map((each) => (typeof each === 'string' ? [each] : Object.entries(each)[0])) };
}

export function appium(name, settings) {
  async function start(place) {
    const { sessionId } = await openAppiumSession(place, settings);
    const url = await distant(place, APPIUM_URL, place.roundTripMs);
    const send = (path, body) => request(`/session/${sessionId}${path}`, body, url);
    await send('/timeouts', { implicit: IMPLICIT_WAIT_MS });
    return async ([file]) => {
      const { appId, commands } = readFlow(file);
      const play = appiumCommands(send, appId, place.back);
      try {
        for (const [command, argument] of commands) await play[command](argument);
        return ['passed'];
      } catch (error) {
        return [`failed: ${error.message}`];
      }
    };
  }
  return { name, needs: ['appium'], start };
}
