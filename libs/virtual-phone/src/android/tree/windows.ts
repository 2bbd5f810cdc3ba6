import { filling, rect } from '../../model/geometry.js';
import type { Placed } from '../../model/scene.js';
import type { Role } from '../../model/view.js';
import type { Android } from '../android.js';
import { KEYBOARD_APP, PERMISSION_APP, SYSTEM_UI } from '../hardware.js';
import type { Node, Window } from './node.js';
import { Widgets } from './widgets.js';

const CONTENT = 'android:id/content';
const VIEW_GROUP = 'android.view.ViewGroup';

function widgetsOf({ phone }: Android, appId: string): Widgets {
  return new Widgets(appId, phone.spec.hardware.scale, phone.focus);
}

export function activityTitle({ packages }: Android, appId: string): string {
  return `${appId}/${packages.find(appId)?.activity ?? `${appId}.MainActivity`}`;
}

function activity(android: Android, appId: string, pages: Placed[]): Window {
  const { phone } = android;
  const ui = widgetsOf(android, appId);
  const names = phone.front ? ['action_bar_root', 'coordinator', 'nav_host'] : ['launcher', 'drag_layer', 'workspace'];
  const [outer, middle, inner] = names.map((name) => ui.own(name));
  const root = ui.nest(
    filling(phone.display),
    [
      ['FrameLayout'],
      ['LinearLayout'],
      ['FrameLayout'],
      ['LinearLayout', outer],
      ['FrameLayout', CONTENT],
      [VIEW_GROUP, middle],
      ['FrameLayout', inner],
    ],
    ui.all(pages),
  );
  return { appId, title: activityTitle(android, appId), type: 'BASE_APPLICATION', root };
}

function keyguard(android: Android, page: Placed): Window {
  const ui = widgetsOf(android, SYSTEM_UI);
  const asking = android.phone.passcodeEntry !== undefined;
  const children = page.children.flatMap((child) =>
    child.view.role === 'key'
      ? ui.of(child, VIEW_GROUP, { id: ui.own(`key${child.view.label}`), description: child.view.label })
      : ui.all([child]),
  );
  const panel = ui.own(asking ? 'keyguard_pin_view' : 'notification_panel');
  const root = ui.nest(page.shown, [['FrameLayout'], ['FrameLayout', panel]], children);
  return { appId: SYSTEM_UI, title: 'NotificationShade', type: 'NOTIFICATION_SHADE', root };
}

/** Buttons without ids of their own are AlertDialog's, whose `button1` is the last. */
function dialog(android: Android, appId: string, { shown, children }: Placed): Window {
  const ui = widgetsOf(android, appId);
  const [title, message, ...buttons] = ui.all(children) as [Node, Node, ...Node[]];
  const panel = (name: string, parts: Node[]): Node => {
    const top = Math.min(...parts.map(({ bounds }) => bounds.y));
    const bottom = Math.max(...parts.map(({ bounds }) => bounds.y + bounds.height));
    const node = ui.node('LinearLayout', shown, { id: ui.own(name) }, parts);
    return { ...node, bounds: { ...node.bounds, y: top, height: bottom - top } };
  };
  const numbered = buttons.map((button, index) => ({
    ...button,
    id: button.id ?? `android:id/button${buttons.length - index}`,
  }));
  const root = ui.nest(
    shown,
    [['FrameLayout'], ['FrameLayout'], ['FrameLayout', CONTENT], ['LinearLayout', ui.own('parentPanel')]],
    [
      panel('topPanel', [{ ...title, id: ui.own('alertTitle') }]),
      panel('contentPanel', [{ ...message, id: 'android:id/message' }]),
      panel('buttonPanel', numbered),
    ],
  );
  return { appId, title: activityTitle(android, appId), type: 'APPLICATION', root };
}

/** Google's build of the permission controller keeps the ids of AOSP's package name. */
function permissionPrompt(android: Android, { shown, children }: Placed): Window {
  const ui = widgetsOf(android, 'com.android.permissioncontroller');
  const [title, , ...buttons] = ui.all(children) as [Node, Node, ...Node[]];
  const root = ui.nest(
    shown,
    [
      ['FrameLayout'],
      ['FrameLayout', CONTENT],
      ['ScrollView'],
      ['LinearLayout', ui.own('grant_singleton')],
      ['LinearLayout', ui.own('grant_dialog')],
    ],
    [{ ...title, id: ui.own('permission_message') }, ...buttons],
  );
  const name = `${PERMISSION_APP}/com.android.permissioncontroller.permission.ui.GrantPermissionsActivity`;
  return { appId: PERMISSION_APP, title: name, type: 'BASE_APPLICATION', root };
}

function bottomSheet(android: Android, appId: string, sheet: Placed): Window {
  const ui = widgetsOf(android, appId);
  const screen = filling(android.phone.display);
  const root = ui.nest(
    screen,
    [
      ['FrameLayout'],
      ['FrameLayout', CONTENT],
      ['FrameLayout', ui.own('container')],
      [VIEW_GROUP, ui.own('coordinator')],
    ],
    [
      ui.node('android.view.View', screen, { id: ui.own('touch_outside'), clickable: true }),
      ui.of(sheet, 'FrameLayout', { id: ui.own('design_bottom_sheet') }, ui.all(sheet.children)),
    ],
  );
  return { appId, title: activityTitle(android, appId), type: 'APPLICATION', root };
}

function keyboard(android: Android, { shown, children }: Placed): Window {
  const ui = widgetsOf(android, KEYBOARD_APP);
  const root = ui.nest(
    shown,
    [
      ['FrameLayout'],
      ['LinearLayout', 'android:id/parentPanel'],
      ['FrameLayout', 'android:id/inputArea'],
      ['FrameLayout', ui.own('keyboard_view')],
    ],
    ui.all(children),
  );
  return { appId: KEYBOARD_APP, title: 'InputMethod', type: 'INPUT_METHOD', root };
}

function statusBar(android: Android, { shown, children }: Placed): Window {
  const ui = widgetsOf(android, SYSTEM_UI);
  const { level } = android.phone.device.conditions.battery;
  const icon = (fromRight: number): typeof shown => rect(shown.width - fromRight, 4, 25, shown.height - 8);
  const root = ui.nest(
    shown,
    [['FrameLayout'], ['FrameLayout', ui.own('status_bar')], ['LinearLayout', ui.own('status_bar_contents')]],
    [
      ...ui.all(children).map((clock) => ({ ...clock, id: ui.own('clock'), description: `${clock.text} AM` })),
      ui.node('FrameLayout', icon(88), { id: ui.own('wifi_combo'), description: 'Wifi signal full.' }),
      ui.node('LinearLayout', icon(58), { id: ui.own('battery'), description: `Battery ${level} percent.` }),
    ],
  );
  return { appId: SYSTEM_UI, title: 'StatusBar', type: 'STATUS_BAR', root };
}

function headsUp(android: Android, banner: Placed): Window {
  const ui = widgetsOf(android, SYSTEM_UI);
  const [title, body] = ui.all(banner.children) as [Node, Node];
  const texts = [
    { ...title, id: 'android:id/title' },
    { ...body, id: 'android:id/text' },
  ];
  const content = ui.nest(banner.shown, [['FrameLayout', 'android:id/status_bar_latest_event_content']], texts);
  const root = ui.nest(
    banner.shown,
    [
      ['FrameLayout'],
      ['FrameLayout', ui.own('notification_panel')],
      [VIEW_GROUP, ui.own('notification_stack_scroller')],
    ],
    [ui.of(banner, 'FrameLayout', { id: ui.own('expandableNotificationRow') }, [content])],
  );
  return { appId: SYSTEM_UI, title: 'NotificationShade', type: 'NOTIFICATION_SHADE', root };
}

/** The window that keys go to. It is modal, so accessibility reports nothing of the app beneath it. */
export function activeWindow(android: Android): Window {
  const { phone, capture } = android;
  if (capture) {
    const { appId, root } = capture;
    return { appId, title: activityTitle(android, appId), type: 'BASE_APPLICATION', active: true, root };
  }
  const { windows } = phone.scene();
  const views = windows[0]?.children ?? [];
  const having = (role: Role): Placed[] => views.filter(({ view }) => view.role === role);
  const appId = phone.front?.app.id ?? phone.spec.hardware.homeAppId;
  const prompt = windows.find(({ view }) => view.name === 'system')?.children.at(-1);
  const [[alert], [sheet], pages] = [having('alert'), having('sheet'), having('page')];

  let window: Window;
  if (phone.locked && pages[0]) window = keyguard(android, pages[0]);
  else if (prompt) window = permissionPrompt(android, prompt);
  else if (alert) window = dialog(android, appId, alert);
  else if (sheet) window = bottomSheet(android, appId, sheet);
  else window = activity(android, appId, pages);
  return { ...window, active: true };
}

/** From front to back, as `UiAutomation.getWindows` lists them. */
export function allWindows(android: Android): Window[] {
  const { all } = android.phone.scene();
  const windowsOf = (role: Role, make: (android: Android, placed: Placed) => Window): Window[] =>
    all.filter(({ view }) => view.role === role).map((placed) => make(android, placed));
  return [
    ...windowsOf('banner', headsUp),
    ...windowsOf('statusBar', statusBar),
    ...windowsOf('keyboard', keyboard),
    activeWindow(android),
  ];
}
