import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Orientation } from '#contract';
import { isWebDriverError, type WebDriverClient } from '../webdriver-client.js';
import { ask } from './wda-queries.js';

const TURN_MS = 1000;
const POLL_MS = 100;

/** FBOrientationCommands.m */
const ORIENTATIONS: Record<Orientation, string> = {
  portrait: 'PORTRAIT',
  landscape_left: 'LANDSCAPE',
  landscape_right: 'UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT',
};

export async function orientationOf(wda: WebDriverClient): Promise<Orientation | undefined> {
  const answer = await ask(wda, '/orientation', z.string());
  if (answer === undefined) return undefined;
  if (answer !== 'LANDSCAPE') return 'portrait';
  // That is the answer for either side. The angle tells them apart (XCUIDevice+FBRotation.m).
  const angles = await ask(wda, '/rotation', z.object({ z: z.number() }));
  return angles?.z === 90 ? 'landscape_right' : 'landscape_left';
}

export async function rotate(wda: WebDriverClient, to: Orientation): Promise<void> {
  try {
    await wda.act('/orientation', { orientation: ORIENTATIONS[to] });
  } catch (error) {
    if (!isWebDriverError(error, 'unknown error')) throw error;
    // It checks the turn after `animationCoolOffTimeout`, which we set to 0, so it may fail a turn that is under way.
    const deadline = performance.now() + TURN_MS;
    while ((await orientationOf(wda)) !== to) {
      if (performance.now() >= deadline) throw error;
      await sleep(POLL_MS);
    }
  }
}
