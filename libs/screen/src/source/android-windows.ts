import type { Rect } from '#contract';
import { area, bottom, fromEdges } from '../geometry.js';
import { isControl } from '../roles.js';
import { findNode, spans, type Node, type Tree } from './tree.js';

interface Window {
  node: Node;
  app?: string;
}

interface Arrangement extends Pick<Tree, 'bySystem' | 'otherApps' | 'locked' | 'needsPerson'> {
  /** From back to front. */
  nodes: Node[];
  appId?: string;
}

const SYSTEM_UI = 'com.android.systemui';
/** Before Android 10 the package installer asked for permissions. */
const SYSTEM_APP = /^(android|com\.(google\.)?android\.(permissioncontroller|packageinstaller|systemui))$/;
const KEYBOARD_APP = /inputmethod|honeyboard|swiftkey/;
const ALERT_ID = /^(parentPanel|alertTitle|grant_dialog|permission_message|aerr_\w+)$/;
const LOCK_ID = /^(keyguard_(status_view|bottom_area|root_view|indication_area|host_view|pin_view)|lock_icon(_view)?)$/;
const PASSCODE_ID = /^(pinEntry|passwordEntry|lockPassword|lockPattern(View)?)$/;
const BIOMETRICS_ID = /^biometric_(icon|prompt\w*|scrollview)$/;
/** In dp. The status and navigation bars are thinner than this, however the phone is turned. */
const THICKEST_SYSTEM_BAR = 72;
const LARGEST_HANDLE_SHARE = 0.03;

function withId(node: Node, pattern: RegExp): Node | undefined {
  return findNode(node, ({ id, frame }) => id !== undefined && area(frame) > 0 && pattern.test(id));
}

/** A source holds the active window alone or, with `enableMultiWindows`, every window in no dependable order. */
export function arrangeWindows(windows: Window[], bounds: Rect, sizeIsKnown: boolean): Arrangement {
  const ordered = windows.toSorted((a, b) => area(b.node.frame) - area(a.node.frame));
  const pages: Window[] = [];
  const overlays: Node[] = [];
  for (const window of ordered) {
    if (markOverlay(window, bounds, windows.length > 1) || markHandle(window, ordered[0], bounds))
      overlays.push(window.node);
    else pages.push(window);
  }
  // The notification shade and the lock screen lie over any app.
  pages.sort((a, b) => Number(a.app === SYSTEM_UI) - Number(b.app === SYSTEM_UI));
  pages.forEach(({ node }, index) => {
    const { x, y, width } = node.frame;
    const floats =
      !spans(node.frame, bounds) && (x > 0 || y > bounds.height / 4 || (sizeIsKnown && width < bounds.width / 2));
    const isModal = floats || index > 0;
    if (withId(node, ALERT_ID) && (isModal || withId(node, /^(alertTitle|permission_message)$/))) node.part = 'alert';
    else if (isModal && findNode(node, ({ role }) => isControl(role))) node.part = 'sheet';
  });

  const system = pages.filter(({ app }) => app === SYSTEM_UI || app === 'com.android.settings');
  const shows = (pattern: RegExp): boolean => system.some(({ node }) => withId(node, pattern));
  const asksForBiometrics = shows(BIOMETRICS_ID) ? 'biometrics' : undefined;
  return {
    nodes: [...pages.map(({ node }) => node), ...overlays],
    appId: pages.at(-1)?.app || undefined,
    otherApps: windows
      .filter(({ node, app }) => node.part !== 'chrome' && node.part !== 'keyboard' && app !== pages.at(-1)?.app)
      .map(({ app }) => app ?? ''),
    bySystem: SYSTEM_APP.test(pages.at(-1)?.app ?? ''),
    locked: shows(LOCK_ID),
    needsPerson: shows(PASSCODE_ID) ? 'passcode' : asksForBiometrics,
  };
}

/** Marks a small, wordless window of another app, such as the handle that Samsung keeps at the screen's edge. */
function markHandle({ node, app }: Window, largest: Window | undefined, bounds: Rect): boolean {
  const isSmall = area(node.frame) < area(bounds) * LARGEST_HANDLE_SHARE;
  if (!isSmall || app === largest?.app || findNode(node, ({ text, value }) => Boolean(text ?? value))) return false;
  node.part = 'chrome';
  return true;
}

/** Marks a window that is no page: a toast, the keyboard, a system bar or a heads-up notification. */
function markOverlay({ node, app }: Window, bounds: Rect, hasCompany: boolean): boolean {
  if (node.type === 'android.widget.Toast') {
    // UiAutomator2 makes this node up from an event, so it has no bounds.
    if (area(node.frame) === 0) node.frame = fromEdges(0, bounds.height * 0.85, bounds.width, bounds.height * 0.9);
    return true;
  }
  if (!hasCompany) return false;
  const keys = withId(node, /^inputArea$/);
  if (keys || KEYBOARD_APP.test(app ?? '')) {
    // The keyboard's window can fill the screen, with the keys in its lower part.
    const panel = keys ?? findNode(node, ({ frame }) => area(frame) > 0 && frame.y > bounds.height / 4);
    node.part = panel ? 'keyboard' : 'chrome';
    if (panel) node.frame = fromEdges(0, panel.frame.y, bounds.width, Math.max(bottom(node.frame), bounds.height));
    return true;
  }
  const isShade = withId(node, /^(quick_settings_panel|quick_qs_panel)$/) ?? withId(node, LOCK_ID);
  const notification = app === SYSTEM_UI && !isShade ? withId(node, /^expandableNotificationRow$/) : undefined;
  if (notification) {
    notification.part = 'banner';
    node.children = notification === node ? node.children : [notification];
    return true;
  }
  const isThin = Math.min(node.frame.width, node.frame.height) < THICKEST_SYSTEM_BAR;
  if (!isThin || (app !== SYSTEM_UI && !withId(node, /^navbuttons_view$/))) return false;
  node.part = 'chrome';
  return true;
}
