import { type Rect, ToolError } from '#contract';
import type { Screen } from '#screen';
import { paintOver } from '#vision';
import { pause } from '../call.js';
import { DeviceFault } from '../driver.js';
import type { Hands } from '../phone.js';
import { QUIET_MS } from '../seeing/stillness.js';
import { Frame } from '../seeing/stream.js';
import { isGuarded, masksOn, objection, Steadiness } from './masks.js';

const PATIENCE_MS = 4000;
const FEWEST_TRIES = 3;

export interface Screenshot {
  /** As the phone took it. It never leaves the host. */
  original: Buffer;
  /** With all that the lease may not see painted over. */
  masked: Buffer;
}

interface Refusal {
  refused: string;
}

/**
 * A picture and a tree are never of one moment: another app, a banner or a secret may be sliding in or out. So a
 * picture counts only if a tree was read while it still held or, where it never stands still, if the trees around it agree.
 */
async function vouchedFor(hands: Hands, screen: Screen): Promise<{ original: Buffer; masks: Rect[] } | Refusal> {
  const { phone, call } = hands;
  const steadiness = new Steadiness();
  let takenAt = performance.now();
  const deadline = takenAt + PATIENCE_MS;
  let original = await phone.driver.screenshot();
  let earlierMasks = masksOn(phone, screen);
  for (let tries = 1; tries <= FEWEST_TRIES || performance.now() < deadline; tries++) {
    const { screen: after, from } = await phone.eyes.observe();
    const refused = objection(phone, after);
    if (refused) return { refused };
    const masks = masksOn(phone, after);
    const vouched = { original, masks: [...earlierMasks, ...masks] };
    steadiness.note(after, masks);
    if (from <= takenAt || steadiness.vouchesFor(takenAt)) return vouched;

    await pause(takenAt + QUIET_MS - performance.now(), call.signal);
    takenAt = performance.now();
    original = await phone.driver.screenshot();
    if (await new Frame(original).looksLike(new Frame(vouched.original))) return vouched;
    earlierMasks = masks;
  }
  return { refused: 'No picture: what must be masked on it keeps moving.' };
}

/** Where the tree is blind, only the picture can say where a secret stands. */
async function masksByReading({ phone, call }: Hands, screen: Screen, original: Buffer): Promise<Rect[]> {
  if (!screen.blind || !phone.secrets.exist) return [];
  const read = await phone.workspace.readText(original, screen.size, call.signal);
  return read.filter(({ text }) => phone.secrets.mask(text) !== text).map(({ frame }) => frame);
}

async function take(hands: Hands, screen: Screen): Promise<Screenshot | Refusal> {
  const { phone } = hands;
  const needsCare = isGuarded(phone) || masksOn(phone, screen).length > 0;
  const taken = needsCare ? await vouchedFor(hands, screen) : { original: await phone.driver.screenshot(), masks: [] };
  if ('refused' in taken) return taken;
  const { original } = taken;
  const masks = [...taken.masks, ...(await masksByReading(hands, screen, original))];
  return { original, masked: await paintOver(original, screen.size, masks, 'png') };
}

/** The one way to a screenshot that may leave the host, or be read for text that does. */
export async function takeScreenshot(hands: Hands, screen: Screen): Promise<Screenshot | Refusal> {
  const refused = objection(hands.phone, screen);
  if (refused) return { refused };
  try {
    return await take(hands, screen);
  } catch (error) {
    // The tree, or the action, is still worth telling of.
    if (!(error instanceof ToolError) || error instanceof DeviceFault || hands.call.signal.aborted) throw error;
    return { refused: `No picture. ${error.message}` };
  }
}
