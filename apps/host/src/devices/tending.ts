import { setTimeout as sleep } from 'node:timers/promises';
import { type Tending, ToolError } from '#contract';
import type { AttachedDevice } from '#drivers';
import { hasRestarted } from '#engine';
import type { Cable } from './cable.js';

const GOING_DOWN = { withinMs: 60_000, pollMs: 100 };
const BLINKS = { count: 3, pauseMs: 500 };

function lacks(ability: string): ToolError {
  return new ToolError('unsupported', `A host cannot ${ability} a device of this kind. Do it by hand.`);
}

/** A phone goes on answering for a while after it has agreed to restart, and must not be leased in that time. */
async function reboot(cable: Cable, device: AttachedDevice): Promise<void> {
  if (!device.reboot) throw lacks('reboot');
  const { bootId } = device.driver;
  await device.reboot();
  const giveUpAt = performance.now() + GOING_DOWN.withinMs;
  const isUp = async (): Promise<boolean> =>
    cable.isPlugged &&
    cable.device === device &&
    (await device.probe('light')).healthy &&
    !hasRestarted(device.driver, bootId);
  while (await isUp()) {
    if (performance.now() > giveUpAt) throw new ToolError('timeout', 'It agreed to, but did not go down.');
    await sleep(GOING_DOWN.pollMs);
  }
}

/** It needs nothing installed, and changes nothing. */
async function identify({ driver, settingsApp }: AttachedDevice): Promise<void> {
  if (!settingsApp) throw lacks('point out');
  for (let blink = 0; blink < BLINKS.count; blink++) {
    await driver.launch(settingsApp, {});
    await sleep(BLINKS.pauseMs);
    await driver.press('home');
    await sleep(BLINKS.pauseMs);
  }
}

/** Does an admin's bidding to an idle device, in its turn. */
export async function tend(cable: Cable, action: Exclude<Tending, 'pardon'>): Promise<void> {
  const { device } = cable;
  if (action === 'reboot') return reboot(cable, device);
  if (action === 'identify') return identify(device);
  if (!device.restartRunner) throw lacks('restart the runner of');
  await device.restartRunner();
}
