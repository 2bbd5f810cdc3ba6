import { unescape } from 'node:querystring';
import type { App } from '../../../model/app.js';
import { now } from '../../../model/log.js';
import type { Android } from '../../android.js';
import { fullClass, shortComponent, type Package } from '../../packages.js';
import { Runner, SERVER_PACKAGE } from '../../uiautomator2/runner.js';
import { aborted, Failure, readArguments, subcommands, thrown, type Command } from '../command.js';
import { scanFile } from './media.js';

export interface Intent {
  action?: string;
  category?: string;
  data?: string;
  component?: string;
  packageId?: string;
  flags: Set<string>;
}

const MAIN = 'android.intent.action.MAIN';
const HOME = 'android.intent.category.HOME';
const CLEAR_TASK = 0x8000;
const HIDDEN_API_BAN_API = 28;
const EXTRAS = ['-e', '--es', '--ez', '--ei', '--el', '--ef', '--eu', '--esa'];

function withoutExtras(args: string[]): string[] {
  const kept: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (EXTRAS.includes(word)) index += 2;
    else kept.push(word);
  }
  return kept;
}

/** As `Intent.parseCommandArgs`: a last word is a URI, a component or a package, by its looks. */
export function readIntent(args: string[]): Intent {
  const { flags, values, words } = readArguments(withoutExtras(args), [
    '-a',
    '-c',
    '-d',
    '-n',
    '-p',
    '-t',
    '-f',
    '--user',
  ]);
  const [last] = words;
  const kind = last?.includes(':') ? '-d' : last?.includes('/') ? '-n' : '-p';
  if (last) values.set(kind, last);
  if (Number(values.get('-f')) & CLEAR_TASK) flags.add('--activity-clear-task');
  const [action, category, data, component, packageId] = ['-a', '-c', '-d', '-n', '-p'].map((name) => values.get(name));
  return { action, category, data, component, packageId, flags };
}

/** The packages whose activity takes an intent. */
export function resolveIntent({ packages, phone }: Android, intent: Intent): Package[] {
  const { action = MAIN, category, data, component, packageId } = intent;
  const [owner = packageId, className] = component?.split('/') ?? [];
  return packages.all.filter(({ id, activity }) => {
    if (!activity || (owner !== undefined && id !== owner)) return false;
    if (className !== undefined) return fullClass(id, className) === activity;
    if (data !== undefined) return data.startsWith(`${phone.installed(id)?.scheme}:`);
    if (action === 'android.settings.SETTINGS') return id === phone.spec.hardware.settingsAppId;
    return action === MAIN && (category === HOME) === (id === phone.spec.hardware.homeAppId);
  });
}

function describe({ action, category, data, component, packageId }: Intent): string {
  const fields = { act: action, cat: category && `[${category}]`, dat: data, pkg: packageId, cmp: component };
  const given = Object.entries(fields).filter(([, value]) => value);
  return `Intent { ${given.map(([name, value]) => `${name}=${value}`).join(' ')} }`;
}

async function open(android: Android, app: App | undefined, data?: string): Promise<void> {
  const { phone } = android;
  if (!app) return phone.goHome();
  if (!phone.running(app.id)) await android.spend(android.profile.coldLaunchMs);
  if (!data?.startsWith(`${app.scheme}:`) || !phone.openUrl(data)) phone.launch(app);
  android.noteInput();
}

const start: Command = async ({ android, args, out, err }) => {
  const { phone } = android;
  const intent = readIntent(args);
  const { flags, component, data } = intent;
  if (!intent.action && !component && !data && !intent.packageId) {
    throw thrown('start', 'IllegalArgumentException: No intent supplied');
  }
  const [found] = resolveIntent(android, intent);
  if (found && flags.has('-S')) out(`Stopping: ${found.id}\n`);
  out(`Starting: ${describe(intent)}\n`);
  if (!found?.activity) {
    const missing = `Error type 3\nError: Activity class {${component}} does not exist.`;
    // Scripts must read the text: only from Android 14 on does the exit status say so too.
    const reason = component ? missing : `Error: Activity not started, unable to resolve ${describe(intent)}`;
    throw new Failure(reason, android.apiLevel >= 34 ? 1 : 0);
  }
  if (flags.has('-S') || flags.has('--activity-clear-task')) phone.terminate(found.id);
  const name = shortComponent(found.id, found.activity);
  const warm = phone.running(found.id) !== undefined;
  const started = now();
  if (warm) err('Warning: Activity not started, its current task has been brought to the front\n');
  phone.device.write({ tag: 'ActivityTaskManager', text: `START u0 {cmp=${name}} from uid 2000` });
  await open(android, phone.installed(found.id), data);
  if (!flags.has('-W')) return [];
  const ms = Math.ceil(now() - started);
  const state = `LaunchState: ${warm ? 'HOT' : 'COLD'}`;
  return ['Status: ok', state, `Activity: ${name}`, `TotalTime: ${ms}`, `WaitTime: ${ms + 3}`, 'Complete'];
};

/** UiAutomation is served by this command's own process, and only with `-w`; the server cannot outlive it. */
const instrument: Command = async ({ android, args, out, signal }) => {
  const { flags, words } = readArguments(withoutExtras(args), ['--user']);
  if (flags.has('--no-hidden-api-checks') && android.apiLevel < HIDDEN_API_BAN_API) {
    throw new Failure('Error: Unknown option: --no-hidden-api-checks', 0);
  }
  const [component = ''] = words;
  const [id = '', className] = component.split('/');
  const declared = android.packages.find(id)?.instrumentation;
  const known = declared && (className === undefined || fullClass(id, className) === declared.name);
  if (!known || !android.packages.find(declared.targetPackage)) {
    const missing = known ? `target package: ${declared.targetPackage}` : `info for: ComponentInfo{${component}}`;
    out(`INSTRUMENTATION_STATUS: Error=Unable to find instrumentation ${missing}\n`);
    out('INSTRUMENTATION_STATUS: id=ActivityManagerService\nINSTRUMENTATION_STATUS_CODE: -1\n');
    throw new Failure(`android.util.AndroidException: INSTRUMENTATION_FAILED: ${component}`);
  }
  if (declared.targetPackage !== SERVER_PACKAGE) throw new Failure('The virtual phone can run only UiAutomator2.');
  android.forceStop(SERVER_PACKAGE);
  if (!flags.has('-w')) return [];
  await android.spend(android.profile.runnerStartMs);
  if (signal.aborted || android.stopped) return [];

  android.runner?.stop('crashed');
  const runner = new Runner(android);
  android.runner = runner;
  android.phone.faults.runnerStarted();
  out(`\n${SERVER_PACKAGE}.test.AppiumUiAutomator2Server:`);
  void aborted(signal).then(() => runner.stop('crashed'));
  if ((await runner.ended) === 'finished') return ['.', '', 'Time: 1', '', 'OK (1 test)', ''];
  return ['INSTRUMENTATION_RESULT: shortMsg=Process crashed.', 'INSTRUMENTATION_CODE: 0'];
};

/** A broadcast that nobody receives completes all the same. */
const broadcast: Command = ({ android, args }) => {
  const intent = readIntent(args);
  const url = URL.parse(intent.data ?? '');
  if (intent.action === 'android.intent.action.MEDIA_SCANNER_SCAN_FILE' && url?.protocol === 'file:') {
    scanFile(android, unescape(url.pathname));
  }
  return [`Broadcasting: ${describe(intent)}`, 'Broadcast completed: result=0'];
};

export const am = subcommands({
  start,
  'start-activity': start,
  instrument,
  broadcast,
  'force-stop': ({ android, args }) => android.forceStop(readArguments(args, ['--user']).words[0] ?? ''),
  'get-current-user': () => ['0'],
});

/** As a launcher of apps it has a side effect: it hands rotation back to the sensor. */
export const monkey: Command = async ({ android, args }) => {
  const app = android.phone.installed(readArguments(args, ['-p', '-c']).values.get('-p') ?? '');
  if (!app || app.hidden) throw new Failure('** No activities found to run, monkey aborted.', 252);
  android.stored.settings.set('system/accelerometer_rotation', '1');
  android.phone.rotate('portrait');
  await open(android, app);
  return ['Events injected: 1'];
};
