// The screen as a visual check sees it.
import { type Ignored, type Rect, ToolError } from '#contract';
import { resolveTarget, type Screen } from '#screen';
import { type Bitmap, compareScreenshot, decodePicture, type Difference } from '#vision';
import { masksOn } from '../answering/masks.js';
import { takeScreenshot } from '../answering/screenshots.js';
import { pause } from '../call.js';
import type { Hands } from '../phone.js';
import { QUIET_MS } from '../seeing/stillness.js';
import { clearScreen } from '../touching/finding.js';

/** A cursor or a spinner never stands still. */
const MOST_RETAKES = 5;

export interface Shot {
  screen: Screen;
  /** It has passed the lease's filter. */
  image: Buffer;
  /** All that is not compared. */
  ignored: Rect[];
}

/** Every match counts. An element that is not showing hides nothing, since an advert may come and go. */
function areasOf({ phone }: Hands, screen: Screen, ignored: Ignored): Rect[] {
  if ('width' in ignored) return [ignored];
  const resolution = resolveTarget(screen, ignored, phone.refs);
  if (resolution.kind === 'stale') throw new ToolError('stale', resolution.why);
  if (resolution.kind === 'not_found') return [];
  const elements = resolution.kind === 'found' ? [resolution.element] : resolution.candidates;
  return elements.filter(({ sight }) => sight !== 'off_screen').map(({ frame }) => frame);
}

export async function takeShot(hands: Hands, ignore: Ignored[] = []): Promise<Shot> {
  const screen = await clearScreen(hands);
  hands.phone.scope.check(screen);
  const taken = await takeScreenshot(hands, screen);
  if ('refused' in taken) throw new ToolError('not_allowed', `The screen cannot be compared. ${taken.refused}`);
  const ignored = [
    ...(screen.statusBar ? [screen.statusBar] : []),
    ...masksOn(hands.phone, screen),
    ...ignore.flatMap((one) => areasOf(hands, screen, one)),
  ];
  return { screen, image: taken.masked, ignored };
}

/** Gives nothing when the two differ in shape. */
export async function compareShot(
  reference: Bitmap,
  { image, screen, ignored }: Shot,
): Promise<Difference | undefined> {
  const difference = await compareScreenshot(reference, image, screen.size, ignored);
  if (difference?.compared === 0) throw new ToolError('bad_params', 'The whole screen is ignored or masked.');
  return difference;
}

/** A picture may still be fading in when the tree has settled, and must not become the reference so. */
export async function takeStillShot(hands: Hands, first: Shot, ignore?: Ignored[]): Promise<Shot> {
  let shot = first;
  for (let retakes = 0; retakes < MOST_RETAKES; retakes++) {
    const [earlier] = await Promise.all([decodePicture(shot.image), pause(QUIET_MS, hands.call.signal)]);
    shot = await takeShot(hands, ignore);
    if ((await compareShot(earlier, shot))?.changed === 0) break;
  }
  return shot;
}
