import { ToolError } from '#contract';
import { centre, type Element, quote, type Screen } from '#screen';
import type { Gesture } from '../driver.js';
import type { Hands } from '../phone.js';
import { wouldTouch } from '../policy/dry-run.js';
import { touching } from '../policy/intents.js';
import { clearScreen } from '../touching/finding.js';
import { swipeBetween, tapAt } from '../touching/gestures.js';
import { reachElement } from '../touching/reaching.js';
import { type Handler, type Outcome, wouldDo } from './handler.js';

const SWIPE_MS = 250;
/** How far below a sheet's top edge its grabber is. */
const GRABBER_OFFSET = 10;
/** Where down the screen's edge a swipe may begin, in order of preference. */
const EDGE_HEIGHTS = [0.5, 0.35, 0.65, 0.2, 0.8];

function backButton(screen: Screen): Element | undefined {
  // A sheet may hold a navigation stack of its own.
  const own = screen.back?.sight === 'visible' ? screen.back : undefined;
  if (screen.sheet) return screen.sheet.close ?? own;
  const isLabelledBack = ({ role, sight, texts }: Element): boolean =>
    role === 'button' && sight === 'visible' && /^(go )?back$/i.test(texts[0] ?? '');
  return own ?? screen.elements.find(isLabelledBack);
}

function backGesture({ phone }: Hands, screen: Screen): { gesture: Gesture; how: string } {
  const { sheet, size } = screen;
  if (sheet?.outside) return { gesture: tapAt(sheet.outside), how: 'touching beside the sheet' };
  if (sheet) {
    const grabber = { x: centre(sheet.frame).x, y: sheet.frame.y + GRABBER_OFFSET };
    return {
      gesture: swipeBetween(grabber, { ...grabber, y: size.height - 1 }, SWIPE_MS),
      how: 'pulling the sheet down',
    };
  }
  const swipeAt = (share: number): Gesture =>
    swipeBetween({ x: 1, y: size.height * share }, { x: size.width * 0.8, y: size.height * share }, SWIPE_MS);
  const height = EDGE_HEIGHTS.find((share) => !phone.gate.concernOf(screen, touching(swipeAt(share)))) ?? 0.5;
  return { gesture: swipeAt(height), how: 'swiping from the edge' };
}

async function checked(hands: Hands, before: Screen, how: string): Promise<Outcome> {
  if ((await hands.screen()).fingerprint !== before.fingerprint || before.blind)
    return { acted: `Went back by ${how}.` };
  throw new ToolError('not_actionable', `no_action: Going back by ${how} changed nothing.`);
}

export const back: Handler<'back'> = async (hands, args) => {
  const screen = await clearScreen(hands);
  hands.checkTouchable(screen);
  if (hands.phone.driver.buttons.includes('back')) {
    if (args.dry_run) return wouldDo('press back');
    await hands.actOn(screen, (driver) => driver.press('back'));
    return { acted: 'Pressed back.' };
  }
  if (screen.alert) {
    throw new ToolError('not_actionable', `behind_alert: Answer the alert ${quote(screen.alert.title)} first.`);
  }
  const button = backButton(screen);
  if (button) {
    const reached = await reachElement(hands, { screen, element: button }, args);
    if (args.dry_run) return wouldTouch(hands, reached, `go back by ${reached.name}`);
    await hands.actOn(reached.screen, (driver) => driver.touch(tapAt(reached.point)));
    return checked(hands, screen, reached.name);
  }

  const { gesture, how } = backGesture(hands, screen);
  if (args.dry_run) return wouldDo(`go back by ${how}`);
  await hands.actOn(screen, (driver) => driver.touch(gesture));
  return checked(hands, screen, how);
};
