import type { Alert, App } from '../model/app.js';
import type { Hardware, Orientation } from '../model/hardware.js';

export const SYSTEM_UI = 'com.android.systemui';
export const KEYBOARD_APP = 'com.android.inputmethod.latin';
export const PERMISSION_APP = 'com.google.android.permissioncontroller';

/** By API level. UiAutomator2 needs 26. */
export const RELEASES: Partial<Record<number, string>> = {
  24: '7.0',
  25: '7.1.1',
  26: '8.0.0',
  27: '8.1.0',
  28: '9',
  29: '10',
  30: '11',
  31: '12',
  32: '12',
  33: '13',
  34: '14',
  35: '15',
  36: '16',
};

/** By `Surface.ROTATION_*`. Like most phones, this one never shows its interface upside down. */
export const ROTATIONS: (Orientation | undefined)[] = ['portrait', 'landscape_left', undefined, 'landscape_right'];

function wordPrompt({ permission, buttons: [refuse, allow] }: Alert, app: App): Alert {
  return {
    permission,
    title: `Allow ${app.name} to access this device’s ${permission}?`,
    message: '',
    buttons: [
      { id: 'permission_allow_foreground_only_button', label: 'While using the app', onTap: allow?.onTap },
      { id: 'permission_allow_one_time_button', label: 'Only this time', onTap: allow?.onTap },
      { id: 'permission_deny_button', label: 'Don’t allow', onTap: refuse?.onTap },
    ],
  };
}

/** 1080 × 2340 pixels at 450 dpi. */
export const ANDROID: Hardware = {
  model: 'Virtual Android',
  system: 'Android',
  systemVersion: '14',
  scale: 2.8125,
  portrait: { width: 384, height: 832, safe: { top: 32, bottom: 24, side: 0 }, keyboardHeight: 288 },
  landscape: { width: 832, height: 384, safe: { top: 32, bottom: 24, side: 0 }, keyboardHeight: 208 },
  homeAppId: 'com.android.launcher3',
  settingsAppId: 'com.android.settings',
  slidersJump: true,
  wordPrompt,
};
