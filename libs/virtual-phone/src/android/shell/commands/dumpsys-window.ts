import { createHash } from 'node:crypto';
import type { Android } from '../../android.js';
import { shortComponent } from '../../packages.js';
import { boundsText, type Window } from '../../tree/node.js';
import { activeWindow, activityTitle, allWindows } from '../../tree/windows.js';
import type { Command } from '../command.js';

/** From Android 10 on, the focus is listed under the displays and no longer under the windows. */
const FOCUS_IN_DISPLAYS_API = 29;

/** Stands for the identity hash code that Java prints. */
export function hashOf(name: string): string {
  return createHash('md5').update(name).digest('hex').slice(0, 7);
}

function windowName({ title, type }: Window): string {
  return `Window{${hashOf(title + type)} u0 ${title}}`;
}

/** The activity on top, which behind the lock screen is the launcher's. */
export function topActivity(android: Android): string {
  const { phone } = android;
  const title = phone.locked ? activityTitle(android, phone.spec.hardware.homeAppId) : activeWindow(android).title;
  const [id = '', className = ''] = title.split('/');
  return `ActivityRecord{${hashOf(title)} u0 ${shortComponent(id, className)} t12}`;
}

function focus(android: Android): string[] {
  const record = topActivity(android);
  const modern = android.apiLevel >= FOCUS_IN_DISPLAYS_API;
  const app = modern ? record : `AppWindowToken{${hashOf(record)} token=Token{${hashOf(record)} ${record}}}`;
  return [`  mCurrentFocus=${windowName(activeWindow(android))}`, `  mFocusedApp=${app}`];
}

function policy({ phone, awake }: Android): string[] {
  return [
    'WINDOW MANAGER POLICY STATE (dumpsys window policy)',
    `    mAwake=${awake} mScreenOnEarly=${awake} mScreenOnFully=${awake}`,
    '    KeyguardServiceDelegate',
    `      showing=${phone.locked}`,
    `      secure=${phone.device.conditions.passcode !== null}`,
    `      screenState=SCREEN_STATE_${awake ? 'ON' : 'OFF'}`,
    `      interactiveState=INTERACTIVE_STATE_${awake ? 'AWAKE' : 'SLEEP'}`,
    '      KeyguardStateMonitor',
    `        mIsShowing=${phone.locked}`,
  ];
}

function displays(android: Android): string[] {
  const { phone, rotation, density, awake } = android;
  const { safe, keyboardHeight } = phone.display;
  const [natural, current] = [android.pixels(phone.spec.hardware.portrait), android.pixels()];
  const size = `${current.width}x${current.height}`;
  const strip = (type: string, points: number, visible: boolean): string => {
    const { height } = android.pixels({ width: 0, height: points });
    const frame = boundsText({
      x: 0,
      y: type === 'statusBars' ? 0 : current.height - height,
      width: current.width,
      height,
    });
    return `        InsetsSource id=${hashOf(type)} type=${type} frame=${frame} visible=${visible} flags=`;
  };
  const keyboard = phone.focus !== undefined;
  return [
    'WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)',
    '  Display: mDisplayId=0 (organized)',
    `    init=${natural.width}x${natural.height} ${density}dpi cur=${size} app=${size}`,
    ...(android.apiLevel >= FOCUS_IN_DISPLAYS_API ? focus(android) : []),
    '  DisplayPolicy',
    `    mAwake=${awake} mScreenOnEarly=${awake} mScreenOnFully=${awake}`,
    `    mShowingDream=false mDreamingLockscreen=${phone.locked}`,
    '  DisplayRotation',
    `    mRotation=${rotation} mDeferredRotationPauseCount=0`,
    '  WindowInsetsStateController',
    '    InsetsState',
    strip('statusBars', safe.top, true),
    strip('navigationBars', safe.bottom, true),
    strip('ime', keyboard ? keyboardHeight : 0, keyboard),
  ];
}

function windows(android: Android): string[] {
  const screen = boundsText({ x: 0, y: 0, ...android.pixels() });
  const entries = allWindows(android).flatMap((window, index) => [
    `  Window #${index} ${windowName(window)}:`,
    `    mOwnerUid=${android.packages.uidOf(window.appId)} showForAllUsers=false package=${window.appId} appop=NONE`,
    `    mAttrs={(0,0)(fillxfill) sim={adjust=pan} ty=${window.type} fmt=TRANSLUCENT}`,
    '    mHasSurface=true isReadyForDisplay()=true mWindowRemovalAllowed=false',
    `    Frames: parent=${screen} display=${screen} frame=${boundsText(window.root.bounds)} last=${screen}`,
    '    isOnScreen=true',
    '    isVisible=true',
  ]);
  return [
    'WINDOW MANAGER WINDOWS (dumpsys window windows)',
    ...entries,
    ...(android.apiLevel < FOCUS_IN_DISPLAYS_API ? focus(android) : []),
    `  mRotation=${android.rotation}`,
  ];
}

export const dumpWindow: Command = ({ android, args: [section] }) => {
  const chosen = Object.entries({ policy, displays, windows }).filter(([name]) => name.startsWith(section ?? ''));
  if (chosen.length === 0) return [`Bad window command, or no windows match: ${section}`];
  return chosen.flatMap(([, write]) => [...write(android), '']);
};
