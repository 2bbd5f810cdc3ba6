import type { App } from '../model/app.js';
import type { Hardware } from '../model/hardware.js';
import { lab } from './lab/app.js';
import { settingsApp } from './settings.js';
import { trailhead } from './trailhead/app.js';

export function builtInApps(hardware: Hardware): App[] {
  return [settingsApp(hardware.settingsAppId), trailhead, lab];
}
