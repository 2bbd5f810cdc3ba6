import { Failure, type Command } from '../command.js';
import { am, monkey } from './activity.js';
import { dumpsys } from './dumpsys.js';
import { input } from './input.js';
import { logcat } from './logcat.js';
import { appops, location } from './location.js';
import { content } from './media.js';
import { pm } from './package.js';
import { screencap, uiautomator, wm } from './screen.js';
import { connectivity, getprop, locale, pidof, settings, svc } from './system.js';
import { TOOLBOX } from './toolbox.js';

/** Each with the API level at which it gained the shell commands that are served here. */
const SERVICES = new Map<string, [Command, number]>([
  ['activity', [am, 24]],
  ['appops', [appops, 24]],
  ['connectivity', [connectivity, 30]],
  ['input', [input, 31]],
  ['locale', [locale, 33]],
  ['location', [location, 31]],
  ['package', [pm, 24]],
  ['settings', [settings, 26]],
  ['window', [wm, 28]],
]);

const cmd: Command = (call) => {
  const [name = '', ...args] = call.args;
  const [service, since = 0] = SERVICES.get(name) ?? [];
  if (!service || call.android.apiLevel < since) throw new Failure(`cmd: Can't find service: ${name}`, 20);
  return service({ ...call, args });
};

const reboot: Command = ({ android }) => android.phone.faults.reboot();

export const COMMANDS = new Map<string, Command>(
  Object.entries({
    ...TOOLBOX,
    ...{ am, appops, cmd, content, dumpsys, getprop, input, logcat, monkey, pidof, pm },
    ...{ reboot, screencap, settings, svc, uiautomator, wm },
  }),
);
