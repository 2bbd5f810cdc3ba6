import { activeWindow } from '../../tree/windows.js';
import { dump } from '../../tree/xml.js';
import { Failure, readArguments, subcommands, type Command } from '../command.js';

const IDLE_TIMEOUT_MS = 10_000;
const ROOT_TIMEOUT_MS = 5000;
const DUMP_PID = 7002;
const DISPLAY_WARNING =
  '[Warning] Multiple displays were found, but no display id was specified! Defaulting to the first display found, ' +
  'however this default is not guaranteed to be consistent across captures.\n';

export const screencap: Command = async ({ android, args, out, err }) => {
  const { flags, values, words } = readArguments(args, ['-d']);
  const [path] = words;
  if (!flags.has('-p') && !path?.endsWith('.png')) throw new Failure('The virtual phone captures only PNG: pass -p.');
  if (android.quirks.current.screencapWarning && !values.has('-d')) err(DISPLAY_WARNING);
  const [png] = await Promise.all([android.camera.png(), android.spend(android.profile.screencapMs)]);
  if (path) android.files.write(path, png);
  else out(png);
};

/** It exits with 0 when it fails, and leaves an earlier file as it was. */
const dumpScreen: Command = async ({ android, args, out, err }) => {
  const [path = '/sdcard/window_dump.xml'] = readArguments(args).words;
  if (android.runner) {
    const client = 'android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@5e1f0aa';
    android.logFatal(DUMP_PID, [
      `PID: ${DUMP_PID}`,
      `java.lang.IllegalStateException: UiAutomationService ${client}already registered!`,
      '\tat com.android.commands.uiautomator.DumpCommand.run(DumpCommand.java:78)',
    ]);
    throw new Failure('Killed ', 137);
  }
  await android.spend(android.profile.dumpMs);
  if (!(await android.awaitIdle(IDLE_TIMEOUT_MS))) return void err('ERROR: could not get idle state.\n');
  if (android.quirks.current.dumpFails || !(await android.awaitResponsive(ROOT_TIMEOUT_MS))) {
    return void err('ERROR: null root node returned by UiTestAutomationBridge.\n');
  }
  const xml = dump(activeWindow(android), android.rotation, android.apiLevel);
  if (['/dev/tty', '/dev/stdout'].includes(path)) out(xml);
  else android.files.write(path, Buffer.from(xml));
  return [`UI hierchary dumped to: ${path}`];
};

export const uiautomator = subcommands({ dump: dumpScreen });

function refuseOverride([value]: string[]): void {
  if (value && value !== 'reset') throw new Failure('The virtual phone cannot change its screen.', 255);
}

export const wm = subcommands({
  size: ({ android, args }) => {
    refuseOverride(args);
    const { width, height } = android.pixels(android.phone.spec.hardware.portrait);
    return args.length > 0 ? [] : [`Physical size: ${width}x${height}`];
  },
  density: ({ android, args }) => {
    refuseOverride(args);
    return args.length > 0 ? [] : [`Physical density: ${android.density}`];
  },
  'dismiss-keyguard': ({ android }) => {
    if (android.awake) android.phone.dismissLock();
  },
});
