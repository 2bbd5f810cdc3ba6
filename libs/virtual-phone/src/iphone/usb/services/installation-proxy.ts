import type { Duplex } from 'node:stream';
import { z } from 'zod';
import type { App } from '../../../model/app.js';
import type { Device } from '../../device.js';
import { isRunnerApp } from '../../runner.js';
import { asUuid } from '../../wda/session.js';
import { readPlist, writePlist, type Message } from '../wire.js';
import { inspectPackage, InstallError } from './app-package.js';

const Request = z.object({
  Command: z.string(),
  PackagePath: z.string().optional(),
  ApplicationIdentifier: z.string().optional(),
  ClientOptions: z
    .object({
      ApplicationType: z.string().optional(),
      BundleIDs: z.array(z.string()).optional(),
      ReturnAttributes: z.union([z.array(z.string()), z.string().transform((name) => [name])]).optional(),
    })
    .default({}),
});
type Request = z.output<typeof Request>;

const COMPLETE = { Status: 'Complete' };
const APPS_PER_MESSAGE = 20;
/** The stages and percentages of an install, as recorded in appium-ios-device's test fixtures. */
const INSTALL_PROGRESS = Object.entries({
  CreatingStagingDirectory: 5,
  ExtractingPackage: 15,
  InspectingPackage: 20,
  TakingInstallLock: 20,
  PreflightingApplication: 30,
  InstallingEmbeddedProfile: 30,
  VerifyingApplication: 40,
  CreatingContainer: 50,
  InstallingApplication: 60,
  PostflightingApplication: 70,
  SandboxingApplication: 80,
  GeneratingApplicationMap: 90,
}).map(([Status, PercentComplete]) => ({ PercentComplete, Status }));

function typeOf({ phone }: Device, appId: string): 'System' | 'User' {
  return appId === phone.spec.hardware.settingsAppId ? 'System' : 'User';
}

function describe(device: Device, { id, name, version = '1.0' }: App): Message {
  const executable = device.executableOf(id);
  const type = typeOf(device, id);
  const container = device.phone.device.installs.get(id)?.folder.toUpperCase() ?? asUuid(id);
  const folder = type === 'System' ? '/Applications' : `/private/var/containers/Bundle/Application/${container}`;
  const fromPackage = device.bundles.get(id) as Message | undefined;
  return {
    CFBundleExecutable: executable,
    CFBundleIdentifier: id,
    CFBundleName: name,
    ...(fromPackage ?? { CFBundleDisplayName: name, CFBundleShortVersionString: version, CFBundleVersion: version }),
    ApplicationType: type,
    Path: `${folder}/${executable}.app`,
  };
}

function selectApps(device: Device, { ClientOptions }: Request): [id: string, attributes: Message][] {
  const { ApplicationType = 'Any', BundleIDs, ReturnAttributes } = ClientOptions;
  return device.phone.device.apps
    .filter(({ id }) => ['Any', typeOf(device, id)].includes(ApplicationType) && (BundleIDs?.includes(id) ?? true))
    .map((app) => {
      const attributes = Object.entries(describe(device, app));
      return [app.id, Object.fromEntries(attributes.filter(([name]) => ReturnAttributes?.includes(name) ?? true))];
    });
}

function browse(device: Device, request: Request): Message[] {
  const apps = selectApps(device, request).map(([, attributes]) => attributes);
  const pages: Message[] = [];
  for (let CurrentIndex = 0; CurrentIndex < apps.length; CurrentIndex += APPS_PER_MESSAGE) {
    const CurrentList = apps.slice(CurrentIndex, CurrentIndex + APPS_PER_MESSAGE);
    const counts = { CurrentAmount: CurrentList.length, CurrentIndex, Total: apps.length };
    pages.push({ ...counts, CurrentList, Status: 'BrowsingApplications' });
  }
  return [...pages, COMPLETE];
}

async function install(device: Device, { PackagePath }: Request): Promise<Message[]> {
  if (PackagePath === undefined) return [{ Error: 'MissingPackagePath' }];
  const { phone, media } = device;
  try {
    const info = await inspectPackage(media, PackagePath, phone.spec.hardware.systemVersion);
    const id = info.CFBundleIdentifier;
    if (isRunnerApp(id) && phone.installed(id)) device.runner.stop();
    const name = info.CFBundleDisplayName ?? info.CFBundleName ?? id;
    phone.device.install({ id, name, version: info.CFBundleShortVersionString, hidden: isRunnerApp(id) });
    device.bundles.set(id, info);
    media.remove(PackagePath);
    device.emit('notification', 'com.apple.mobile.application_installed');
    return [...INSTALL_PROGRESS, { CFBundleIdentifier: id }, COMPLETE];
  } catch (error) {
    if (!(error instanceof InstallError)) throw error;
    const reached = INSTALL_PROGRESS.findIndex(({ Status }) => Status === error.stage);
    return [...INSTALL_PROGRESS.slice(0, reached + 1), { Error: error.code, ErrorDescription: error.message }];
  }
}

/** Removing an app that is not there succeeds. */
function uninstall(device: Device, { ApplicationIdentifier: id }: Request): Message[] {
  if (id === undefined) return [{ Error: 'MissingApplicationIdentifier' }];
  if (typeOf(device, id) === 'System') {
    return [{ Error: 'UninstallProhibited', ErrorDescription: `Cannot uninstall the system app ${id}` }];
  }
  if (device.phone.device.uninstall(id)) {
    if (isRunnerApp(id)) device.runner.stop();
    device.bundles.delete(id);
    device.emit('notification', 'com.apple.mobile.application_uninstalled');
  }
  return [{ PercentComplete: 50, Status: 'RemovingApplication' }, COMPLETE];
}

const COMMANDS = new Map<string, (device: Device, request: Request) => Message[] | Promise<Message[]>>([
  ['Browse', browse],
  ['Lookup', (device, request) => [{ LookupResult: Object.fromEntries(selectApps(device, request)), ...COMPLETE }]],
  ['Install', install],
  ['Upgrade', install],
  ['Uninstall', uninstall],
]);

export async function serveInstallationProxy(stream: Duplex, device: Device): Promise<void> {
  for (;;) {
    const request = Request.parse(await readPlist(stream));
    const replies = (await COMMANDS.get(request.Command)?.(device, request)) ?? [{ Error: 'UnknownCommand' }];
    for (const reply of replies) writePlist(stream, reply, 'binary');
  }
}
