export interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Where windows that lie over the app take touches, in pixels. */
export interface Overlays {
  keyboard?: Edges;
  /** A heads-up notification. */
  banner?: Edges;
}

export interface Windows extends Overlays {
  /** The app whose activity is in front. Absent while it shows only its splash screen. */
  app?: string;
}

function isShown(window: string): boolean {
  return window.includes('mHasSurface=true') && !/\bisVisible=false|isReadyForDisplay\(\)=false/.test(window);
}

function touchableIn(window: string): Edges | undefined {
  const region = /touchable region=SkRegion\((.*)\)/.exec(window)?.[1] ?? '';
  const parts = [...region.matchAll(/\((\d+),(\d+),(\d+),(\d+)\)/g)];
  if (parts.length === 0) return undefined;
  const edges = (index: number): number[] => parts.map((part) => Number(part[index]));
  return {
    left: Math.min(...edges(1)),
    top: Math.min(...edges(2)),
    right: Math.max(...edges(3)),
    bottom: Math.max(...edges(4)),
  };
}

/** The keyboard's window can fill the screen. Its keys lie below its content inset. */
function contentOf(window: string): Edges | undefined {
  const frame = /\b(?:mFrame|frame)=\[(\d+),(\d+)\]\[(\d+),(\d+)\]/.exec(window);
  if (!frame) return undefined;
  const top = Number(frame[2]) + Number(/mGivenContentInsets=\[\d+,(\d+)\]/.exec(window)?.[1] ?? 0);
  return { left: Number(frame[1]), top, right: Number(frame[3]), bottom: Number(frame[4]) };
}

/** Reads `dumpsys window windows`, which lists them from front to back. Since Android 10 it names no focus. */
export function parseWindows(dump: string): Windows {
  const shown = dump
    .split(/^ {2}(?=\S)/m)
    .filter((block) => block.startsWith('Window #'))
    .filter(isShown);
  const front = shown.find((window) => /\bty=(1|3|BASE_APPLICATION|APPLICATION_STARTING)\b/.test(window));
  const keyboard = shown.find((window) => /\bty=(2011|INPUT_METHOD)\b/.test(window)) ?? '';
  const shade = shown.find((window) => /\bty=(2040|NOTIFICATION_SHADE)\b/.test(window)) ?? '';
  return {
    app: front && /^Window #\d+ Window\{\w+ u\d+ ([\w.]+)\//.exec(front)?.[1],
    keyboard: touchableIn(keyboard) ?? contentOf(keyboard),
    // The shade narrows where it takes touches only while it shows a heads-up notification.
    banner: touchableIn(shade),
  };
}

/** An always-on display is SCREEN_STATE_ON while the phone sleeps. */
const DARK = /\b(mAwake=false|mScreenOnFully=false|SCREEN_STATE_OFF|INTERACTIVE_STATE_SLEEP)/;

/** Reads `dumpsys window policy`. A dark screen counts, since it takes no touches either. */
export function parseIsLocked(dump: string): boolean {
  if (DARK.test(dump)) return true;
  const keyguard = /KeyguardStateMonitor\s+mIsShowing=(\w+)/.exec(dump)?.[1];
  if (keyguard) return keyguard === 'true';
  return /\b(mShowingLockscreen|mDreamingLockscreen|showing)=true/.test(dump);
}

/** The app that `dumpsys activity` calls resumed, in its summary or else in an activity's own record. */
export function parseResumedApp(dump: string): string | undefined {
  const summary = /ResumedActivity[:=] ?ActivityRecord\{\w+ u\d+ ([\w.]+)\//.exec(dump)?.[1];
  const record = dump.split(/\bpackageName=/).find((text, index) => index > 0 && /\bstate=RESUMED\b/.test(text));
  return summary ?? record?.split(/\s/, 1)[0];
}
