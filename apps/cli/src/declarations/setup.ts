import { type Command, InvalidArgumentError, Option } from 'commander';
import { lazily, option, parseSeconds } from './options.js';
import { withPhoneSelection } from './selection.js';

function matching(pattern: RegExp, remedy: string): (text: string) => string {
  return (text) => {
    if (!pattern.test(text)) throw new InvalidArgumentError(remedy);
    return text;
  };
}

const checkDigest = matching(/^(sha256:)?[\da-f]{64}$/i, 'Give 64 hexadecimal digits.');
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

export function declareSetup(program: Command): void {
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
    .option('--wait <seconds>', 'how long to wait for each tap', parseSeconds, 600);
  withFolders(setup).action(lazily(() => import('../setup/setup.js'), 'setup'));

  const doctor = program
    .command('doctor')
    .description('check this computer and its phones; exit 1 if something needs doing')
    .option('--fix', 'renew signing, reinstall the runner, and install adb')
    .option('--platform-tools <zip>', "with --fix: Google's platform-tools zip, if you have it")
    .addOption(digestOption('platform-tools'))
    .addOption(option.json());
  withFolders(doctor).action(lazily(() => import('../setup/doctor/doctor.js'), 'doctor'));

  withPhoneSelection(program.command('verify'))
    .description("run the driver contract and the timings in a phone's Settings app, and write a report")
    .option('--report <file>', 'where to write the report', 'tapyard-verify.md')
    .addOption(option.farm())
    .action(lazily(() => import('../verify/verify.js'), 'verify'));
}
