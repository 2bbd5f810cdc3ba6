// Declares the commands. Each loads its code only when it runs, so that `tapyard call` starts quickly.
import { Command, InvalidArgumentError, Option } from 'commander';
import { VERSION } from './installation.js';
import { clearJunit } from './replay/junit-file.js';
import { addSetupCommands } from './setup/commands.js';
import { addVerifyCommand } from './verify/commands.js';

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

function parseSeconds(text: string): number {
  if (!/^\d{1,6}$/.test(text)) throw new InvalidArgumentError('Give a whole number of seconds.');
  return Number(text);
}

function parseApps(text: string): string[] {
  const apps = text.split(',').map((app) => app.trim());
  if (apps.includes('')) throw new InvalidArgumentError('Give app ids, separated by commas.');
  return apps;
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

const DEFAULT_FOLDER = '(default: TAPYARD_DATA, else ~/.tapyard)';
const option = {
  json: () => new Option('--json', 'print JSON'),
  port: () => new Option('--port <n>', 'the port to serve on; 0 takes a free one (default: 7420)').argParser(parsePort),
  data: () => new Option('--data <dir>', `where the farm keeps its data ${DEFAULT_FOLDER}`),
  farm: () => new Option('--data <dir>', `use the local farm of this folder ${DEFAULT_FOLDER}`),
  device: () => new Option('--device <id>', 'use this phone'),
  platform: () => new Option('--platform <name>', 'use a phone of this platform').choices(['ios', 'android']),
  apps: (meaning: string) => new Option('--apps <a,b>', meaning).argParser(parseApps),
  dedicated: () => new Option('--dedicated', 'enrol as dedicated to testing: any app may be used').conflicts('apps'),
  personal: () => option.apps('enrol as personal: only these apps may be used'),
  discover: () => new Option('--no-discover', 'leave usbmuxd, adb and simulators alone'),
  profile: () =>
    new Option('--profile <name>', "the virtual phone's delays").choices(['instant', 'usb', 'wifi']).default('instant'),
  session: () => new Option('--session <id>', 'use this session').conflicts(['device', 'platform', 'apps']),
  screenshots: (meaning: string) => new Option('--screenshots <dir>', meaning),
};

/** An action that imports its module, and calls it with the arguments and then the options. */
function lazily<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, (...args: never[]) => Promise<void> | void>>,
  name: Name,
): (this: Command) => Promise<void> {
  return async function () {
    const run = (await load())[name] as (...args: unknown[]) => Promise<void> | void;
    await run(...(this.processedArgs as unknown[]), this.optsWithGlobals());
  };
}

function withPhoneChoice(command: Command): Command {
  return command
    .addOption(option.device())
    .addOption(option.platform())
    .addOption(option.apps('the only apps that may be seen and touched'))
    .addOption(option.farm());
}

function declareFarmParts(program: Command): void {
  program
    .command('up')
    .description('run a farm on this computer: the server and a host')
    .option('--demo', 'add a virtual iPhone and a virtual Android phone')
    .addOption(option.profile())
    .addOption(option.port())
    .addOption(option.data())
    .addOption(option.discover())
    .action(lazily(() => import('./up/up.js'), 'up'));
  program
    .command('server')
    .description('run the control plane alone')
    .addOption(option.port())
    .addOption(option.data())
    .option('--listen <address>', 'the address to bind (default: 127.0.0.1)')
    .option('--public-url <url>', 'the address at which others reach the farm')
    .action(lazily(() => import('./commands/server.js'), 'server'));
  program
    .command('host')
    .description("serve this computer's phones to a farm")
    .option('--name <name>', "the host's name, and its phone's (default: the computer's name)")
    .option('--data <dir>', 'where the host keeps its credential and journal (default: ~/.tapyard/hosts/NAME)')
    .option('--wda <url>', 'serve a WebDriverAgent that is already running; may be repeated', collect)
    .option('--mjpeg <url>', 'the picture stream of each --wda, in the same order', collect)
    .addOption(option.dedicated())
    .addOption(option.personal())
    .addOption(option.discover())
    .action(lazily(() => import('./commands/host.js'), 'host'));
  program
    .command('virtual')
    .description('run a virtual phone alone')
    .addOption(new Option('--platform <name>', 'which phone').choices(['ios', 'android']).default('ios'))
    .addOption(option.profile())
    .option('--capture <file>', 'show this saved page source as the screen')
    .option('--no-stream', "leave out the iPhone's picture stream")
    .option('--port <n>', "WebDriverAgent's port, or adbd's (default: a free one)", parsePort)
    .addOption(option.json())
    .action(lazily(() => import('./commands/virtual.js'), 'virtual'));
}

function declareFleet(program: Command): void {
  const fleet = (): Promise<typeof import('./commands/fleet.js')> => import('./commands/fleet.js');
  const devices = program
    .command('devices')
    .description('list the phones')
    .addOption(option.farm())
    .addOption(option.json())
    .action(lazily(fleet, 'listDevices'));
  devices
    .command('enrol <id>')
    .description('let a new phone be leased')
    .addOption(option.dedicated())
    .addOption(option.personal())
    .action(lazily(fleet, 'enrolDevice'));
  devices
    .command('remove <id>')
    .description('forget a phone that is offline and not leased')
    .action(lazily(fleet, 'removeDevice'));
  program
    .command('sessions')
    .description('list the sessions')
    .addOption(option.farm())
    .addOption(option.json())
    .action(lazily(fleet, 'listSessions'))
    .command('end <id>')
    .description("give a session's phone back")
    .action(lazily(fleet, 'endSession'));
}

function declareUploads(program: Command): void {
  const uploading = (): Promise<typeof import('./uploading/commands.js')> => import('./uploading/commands.js');
  program
    .command('upload <file>')
    .description('store a build or a picture on the farm, for install_app or media')
    .option('--name <name>', "what tools call it; it replaces an upload of that name (default: the file's name)")
    .addOption(option.farm())
    .addOption(option.json())
    .action(lazily(uploading, 'upload'));
  program
    .command('uploads')
    .description('list the uploads')
    .addOption(option.farm())
    .addOption(option.json())
    .action(lazily(uploading, 'listUploads'))
    .command('remove <name>')
    .description('remove an upload')
    .action(lazily(uploading, 'removeUpload'));
}

function declareDriving(program: Command): void {
  withPhoneChoice(program.command('call <tool> [arguments...]'))
    .description('call a tool, with its arguments as one JSON object or as key=value')
    .addOption(option.session())
    .addOption(option.screenshots('where to save pictures (default: a temporary folder)'))
    .addOption(option.json())
    .action(lazily(() => import('./commands/call.js'), 'call'));
  program
    .command('smoke')
    .description('take a harmless first walk through an app, with timings; it taps nothing')
    .requiredOption('--app <id>', 'the app to open')
    .addOption(option.device())
    .addOption(option.platform())
    .option('--dry-run', 'say what it would do, and touch no phone')
    .addOption(option.screenshots('where to save the screenshot (default: a temporary folder)'))
    .addOption(option.farm())
    .action(lazily(() => import('./commands/smoke.js'), 'smoke'));
  withPhoneChoice(program.command('watch'))
    .description('print the screen, then each change, as JSON Lines')
    .addOption(option.session())
    .addOption(option.json().hideHelp())
    .action(lazily(() => import('./commands/watch.js'), 'watch'));
  withPhoneChoice(program.command('mcp'))
    .description('give an agent a phone, over MCP on stdio')
    .addOption(option.screenshots('save pictures here instead of sending them'))
    .option('--tools <sets>', 'more tool sets to list, or all')
    .action(lazily(() => import('./bridge/bridge.js'), 'bridge'));
}

function declareFiles(program: Command): void {
  const replay = program
    .command('replay <files...>')
    .description('run scripts; exit 0 passed, 1 a step failed, 2 could not start')
    .addOption(option.device())
    .addOption(option.platform())
    .option('--junit <file>', 'write a JUnit report')
    .option('--report <dir>', 'save the HTML report and its pictures')
    .option('--wait <seconds>', 'give up after waiting this long for a phone', parseSeconds, 600)
    .addOption(option.farm())
    .action(lazily(() => import('./replay/replay.js'), 'replay'))
    .exitOverride((error) => {
      if (error.exitCode !== 0) clearJunit(replay.opts<{ junit?: string }>().junit);
      throw error;
    });
  program
    .command('lint <files...>')
    .description('check scripts, without a farm')
    .addOption(option.json())
    .action(lazily(() => import('./commands/lint.js'), 'lint'));
  program
    .command('inspect <files...>')
    .description('print what look would answer for saved page sources, without a farm')
    .option('--detail', 'add ids and frames')
    .addOption(option.json())
    .action(lazily(() => import('./commands/inspect.js'), 'inspect'));
}

export function buildProgram(): Command {
  const program = new Command('tapyard')
    .description('A self-hosted device farm. Reads TAPYARD_URL and TAPYARD_TOKEN, else uses the local farm.')
    .version(VERSION)
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  declareFarmParts(program.commandsGroup('Run a farm:'));
  addSetupCommands(program.commandsGroup('Prepare phones:'));
  addVerifyCommand(program);
  declareFleet(program.commandsGroup('Manage it:'));
  declareUploads(program);
  declareDriving(program.commandsGroup('Drive a phone:'));
  declareFiles(program.commandsGroup('Work with files:'));
  return program;
}
