import type { Point } from '#contract';
import { contains, type Screen } from '#screen';
import type { Hands } from '../phone.js';
import { tapAt } from './gestures.js';

/** Controls take touches a little outside their frames. */
const CLEARANCE = 14;
const GRID_STEP = 12;
/** The status bar scrolls a list to its top when touched, and the navigation bar takes touches for itself. */
const TOP_SHARE = 0.15;

/** A spot above the keyboard where nothing is. Most apps close the keyboard when it is touched. */
function emptySpot(screen: Screen, keyboardTop: number): Point | undefined {
  const taken = screen.elements
    .filter(({ sight }) => sight === 'visible')
    .map(({ frame }) => ({
      x: frame.x - CLEARANCE,
      y: frame.y - CLEARANCE,
      width: frame.width + 2 * CLEARANCE,
      height: frame.height + 2 * CLEARANCE,
    }));
  const top = Math.max(screen.size.height * TOP_SHARE, screen.sheet?.frame.y ?? 0) + CLEARANCE;
  for (let y = keyboardTop - 2 * CLEARANCE; y > top; y -= GRID_STEP) {
    const point = { x: screen.size.width / 2, y };
    if (!taken.some((rect) => contains(rect, point))) return point;
  }
  return undefined;
}

/** Closes the keyboard by a way that is sure to do nothing else. Says whether there is one. */
export async function closeKeyboard(hands: Hands, screen: Screen): Promise<boolean> {
  const key = screen.keyboard?.hide;
  if (hands.phone.driver.hideKeyboard) await hands.actOn(screen, async (driver) => driver.hideKeyboard?.());
  else if (key) await hands.actOn(screen, (driver) => driver.touch(tapAt(key)));
  else return false;
  return true;
}

/** An iPhone's keyboard has no closing key, and its return key may submit. Says whether there was a spot to touch. */
export async function touchBesideKeyboard(hands: Hands, screen: Screen): Promise<boolean> {
  const spot = screen.keyboard && !screen.blind && !screen.alert && emptySpot(screen, screen.keyboard.frame.y);
  if (spot) await hands.actOn(screen, (driver) => driver.touch(tapAt(spot)));
  return Boolean(spot);
}
