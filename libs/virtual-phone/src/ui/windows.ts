import type { AppRun } from '../model/app.js';
import { filling } from '../model/geometry.js';
import type { Phone } from '../model/phone.js';
import type { View } from '../model/view.js';
import { alertViews, bannerView, sheetViews } from './dialogs.js';
import { keyboardView } from './keyboard.js';
import { pageView } from './page.js';
import { homeScreen, lockScreen, systemBars } from './system.js';
import { COLOURS, type Ui } from './theme.js';

/** During a push or a pop both pages exist: the upper one slides, and the lower one trails it. */
function pages(ui: Ui): View[] {
  const { stack, navigation, top } = ui.run;
  if (!top) return [];
  const previous = stack.at(-2)?.page;
  if (!navigation?.animation.running) return [pageView(ui, top, previous, 0)];

  const { leaving, forward, animation } = navigation;
  const { width } = ui.display;
  const covered = forward ? animation.eased : 1 - animation.eased;
  const lowerX = -0.3 * width * covered;
  const upperX = width * (1 - covered);
  return forward
    ? [pageView(ui, leaving, stack.at(-3)?.page, lowerX), pageView(ui, top, previous, upperX)]
    : [pageView(ui, top, previous, lowerX), pageView(ui, leaving, top.page, upperX)];
}

function appViews(run: AppRun): View[] {
  const { display, preferences } = run.phone;
  const ui: Ui = {
    run,
    display,
    accent: run.app.accent,
    textScale: run.options.textScale ?? preferences.textScale,
    bold: preferences.switches.get('Bold Text') ?? false,
  };
  return [
    ...pages(ui),
    ...(run.sheet ? sheetViews(ui, run.sheet) : []),
    ...(run.alert ? alertViews(display, run.alert, () => (run.alert = undefined)) : []),
  ];
}

/** Everything on the screen, from back to front. */
export function composeWindows(phone: Phone): View[] {
  const { display, front, systemAlert, banner } = phone;
  const window = (name: string, children: View[], more: Partial<View>): View => ({
    role: 'window',
    name,
    frame: filling(display),
    children,
    ...more,
  });
  const opacity = phone.transition?.eased;
  const windows: View[] = [];
  if (front) {
    windows.push(window(front.app.id, appViews(front), { opacity }));
    const keyboard = keyboardView(front, display);
    if (keyboard) windows.push(window('keyboard', [keyboard], {}));
  } else {
    const screen = phone.locked ? lockScreen(phone) : homeScreen(phone);
    windows.push(window(phone.spec.hardware.homeAppId, [screen], { system: true, opacity }));
  }
  windows.push(window('bars', systemBars(display, front ? COLOURS.ink : '#fff'), { system: true }));
  if (systemAlert && !phone.locked) {
    const views = alertViews(display, systemAlert, () => (phone.systemAlert = undefined));
    windows.push(window('system', views, { system: true }));
  }
  if (banner) {
    const view = bannerView(display, banner, () => (phone.banner = undefined));
    windows.push(window('notifications', [view], { system: true }));
  }
  return windows;
}
