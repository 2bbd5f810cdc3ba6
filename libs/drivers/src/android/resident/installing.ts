import { SERVER_APK_PATH, TEST_APK_PATH, version } from 'appium-uiautomator2-server';
import type { Shell } from '../adb/shell.js';
import { installApks, isInstalled } from '../apps/packages.js';

export const SERVER_APP = 'io.appium.uiautomator2.server';
export const TEST_APP = `${SERVER_APP}.test`;

/** Puts this release's server on the phone, unless it is there. Its test package states no version of its own. */
export async function installServer(shell: Shell): Promise<void> {
  const present = /versionName=(\S+)/.exec(await shell.read('dumpsys', 'package', SERVER_APP))?.[1];
  if (present === version && (await isInstalled(shell, TEST_APP))) return;
  // Appium signs its copies anew, and Android updates no app whose signature differs.
  for (const app of [TEST_APP, SERVER_APP]) {
    if (await isInstalled(shell, app)) await shell.act('pm', 'uninstall', app);
  }
  await installApks(shell, [SERVER_APK_PATH]);
  await installApks(shell, [TEST_APK_PATH]);
}
