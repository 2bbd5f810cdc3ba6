import { ToolError } from '#contract';
import { type Role, sameElement } from '#screen';
import { wouldTouch } from '../policy/dry-run.js';
import { find } from '../touching/finding.js';
import { holdAt, tapAt } from '../touching/gestures.js';
import { namesAnElement, reach, reachElement } from '../touching/reaching.js';
import { nameOf } from '../touching/refusals.js';
import type { Handler } from './handler.js';

export const TOGGLES: Role[] = ['switch', 'checkbox', 'radio'];

export const tap: Handler<'tap'> = async (hands, args) => {
  const reached = await reach(hands, args.target, args);
  const { screen, point, name } = reached;
  const times = args.count && args.count > 1 ? ` ${args.count} times` : '';
  if (args.dry_run) return wouldTouch(hands, reached, `tap ${name}${times}`);
  await hands.actOn(screen, (driver) => driver.touch(tapAt(point, args.count)));
  return { acted: `Tapped ${name}${times}.` };
};

export const longPress: Handler<'long_press'> = async (hands, args) => {
  const reached = await reach(hands, args.target, args);
  const { screen, point, name } = reached;
  if (args.dry_run) return wouldTouch(hands, reached, `hold ${name}`);
  await hands.actOn(screen, (driver) => driver.touch(holdAt(point, args.seconds * 1000)));
  return { acted: `Held ${name} for ${args.seconds} s.` };
};

export const toggle: Handler<'toggle'> = async (hands, args) => {
  const found = namesAnElement(args.target)
    ? await find(hands, args.target, TOGGLES)
    : await reach(hands, args.target, args);
  const was = found.element?.checked;
  const label = found.element ? nameOf(hands.phone, found.screen, found.element) : 'What is there';
  if (!found.element || was === undefined) {
    throw new ToolError('not_actionable', `no_action: ${label} is no switch or checkbox. Use tap.`);
  }
  if (was === args.value) return { waited: `${label} is ${was ? 'on' : 'off'} already.` };

  const { screen, element, point } = await reachElement(hands, { screen: found.screen, element: found.element }, args);
  const state = was ? 'off' : 'on';
  if (args.dry_run) return wouldTouch(hands, { screen, element, point }, `turn ${state} ${label}`);
  await hands.actOn(screen, (driver) => driver.touch(tapAt(point)));

  const after = await hands.screen();
  const now = element && sameElement(element, screen, after);
  if (now?.checked === !was) return { acted: `Turned ${state} ${label}.` };
  if (!now || now.sight !== 'visible') return { acted: `Tapped ${label}, and something else came up.` };
  throw new ToolError('expect_failed', `Tapped ${label}, but it did not turn ${state}.`);
};
