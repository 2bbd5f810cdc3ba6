// Declares `setup` and `doctor`. Each loads its code only when it runs.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { DoctorOptions } from './doctor/doctor.js';
import type { SetupOptions } from './setup.js';

function matching(pattern: RegExp, remedy: string): (text: string) => string {
  return (text) => {
    if (!pattern.test(text)) throw new InvalidArgumentError(remedy);
    return text;
  };
}

const checkDigest = matching(/^(sha256:)?[\da-f]{64}$/i, 'Give 64 hexadecimal digits.');
const checkSeconds = matching(/^\d{1,6}$/, 'Give a whole number of seconds.');
const checkBundleId = matching(/^[a-z\d-]+(\.[a-z\d-]+)+$/i, 'Give an id such as com.example.runner.xctrunner.');

/** GitHub shows a digest with `sha256:` before it. */
function digestOption(of: string): Option {
  return new Option('--sha256 <digest>', `download ${of}, and check it against this digest`).argParser((text) =>
    checkDigest(text).slice(-64).toLowerCase(),
  );
}

function withFolders(command: Command): Command {
  return command
    .option('--data <dir>', 'the folder that `tapyard up` uses (default: TAPYARD_DATA, else ~/.tapyard)')
    .addOption(new Option('--host-data <dir>', 'the folder that `tapyard host --data` uses').conflicts('data'));
}

export function addSetupCommands(program: Command): void {
  const apiKey = ['ascKeyId', 'ascIssuerId', 'ascKeyFile'];
  const phoneOnly = [...apiKey, 'p12', 'profile', 'bundleId', 'udid', 'diskImage'];
  const setup = program
    .command('setup')
    .description('prepare the attached iPhones; can be run again at any time')
    .option('--asc-key-id <id>', 'sign with an App Store Connect key: its id')
    .option('--asc-issuer-id <id>', "the key's issuer id")
    .option('--asc-key-file <file>', "the key's .p8 file")
    .addOption(
      new Option('--p12 <file>', 'sign with your own certificate; TAPYARD_P12_PASSWORD, or a prompt').conflicts(apiKey),
    )
    .addOption(new Option('--profile <file>', 'your own development profile').conflicts(apiKey))
    .option('--bundle-id <id>', "the runner's bundle id (default: one made for your team)", checkBundleId)
    .option('--runner <zip>', "WebDriverAgent's release zip, if you have it")
    .addOption(digestOption("WebDriverAgent's release zip"))
    .option('--disk-image <path>', "your own developer disk image, in place of a third party's copy")
    .option('--udid <udid>', 'prepare only this phone')
    .addOption(new Option('--simulator', 'install the runner for simulators instead').conflicts(phoneOnly))
    .option('--wait <seconds>', 'how long to wait for each tap', (text) => Number(checkSeconds(text)), 600);
  withFolders(setup).action(async (options: SetupOptions) => (await import('./setup.js')).setup(options));

  const doctor = program
    .command('doctor')
    .description('check this computer and its phones; exit 1 if something needs doing')
    .option('--fix', 'renew signing, reinstall the runner, and install adb')
    .option('--platform-tools <zip>', "with --fix: Google's platform-tools zip, if you have it")
    .addOption(digestOption('platform-tools'))
    .option('--json', 'print JSON');
  withFolders(doctor).action(async (options: DoctorOptions) => (await import('./doctor/doctor.js')).doctor(options));
}
