import { existsSync } from 'node:fs';
import { attachedIphones, day, DEVELOPER_MODE_STEPS, endsSoon, findGoIos, GO_IOS_REMEDY, hasEnded } from '#ios-setup';
import { goIosVersion, isSignedFor, Phone, readRunnerRecord, readSigning } from '#ios-setup';
import { type RunnerRecord, type SetupContext, USBMUXD_REMEDY, versionProblem } from '#ios-setup';
import { commandFor, type HostFolder } from '../host-folder.js';
import { failure, type Finding, guarded, missing, ok, warning } from './finding.js';
import type { UsbPhones } from './usb.js';

const REPLUG = 'Unlock the phone, and plug it in again.';

function checkEnd(end: Date, remedy: string): Finding {
  if (hasEnded(end)) return failure('Signing', `It ended on ${day(end)}.`, remedy);
  if (endsSoon(end)) return warning('Signing', `It ends on ${day(end)}.`, remedy);
  return ok('Signing', `It lasts until ${day(end)}`);
}

export class IosChecks {
  private readonly setup: string;
  private readonly fix: string;

  constructor(
    private readonly context: SetupContext,
    folder: HostFolder,
  ) {
    this.setup = commandFor(folder, 'setup');
    this.fix = commandFor(folder, 'doctor', '--fix');
  }

  async run(usb: UsbPhones): Promise<Finding[]> {
    const { dataDir, env } = this.context;
    const udids = await attachedIphones(env);
    const record = await readRunnerRecord(dataDir).catch(() => undefined);
    const isAttached = usb.hasIphone || Boolean(udids?.length);
    // On Linux, usbmuxd runs only while an iPhone is plugged in.
    const needsUsbmuxd = usb.hasIphone || (record !== undefined && process.platform !== 'linux');
    const findings = [
      udids
        ? ok('usbmuxd', udids.length > 0 ? 'It answers' : 'It answers, and has no iPhone on a cable')
        : missing('usbmuxd', needsUsbmuxd, 'It does not answer.', USBMUXD_REMEDY),
      await this.goIos(isAttached || record !== undefined),
      ...(await guarded('Signing', this.setup, () => this.signing())),
    ];
    for (const udid of findGoIos(env) ? (udids ?? []) : []) {
      findings.push(...(await guarded(`iPhone ${udid}`, REPLUG, async () => [await this.phone(udid, record)])));
    }
    return findings;
  }

  private async goIos(isNeeded: boolean): Promise<Finding> {
    const version = await goIosVersion(this.context.env);
    return version
      ? ok('go-ios', version)
      : missing('go-ios', isNeeded, 'It is not there, or does not run.', GO_IOS_REMEDY);
  }

  private async signing(): Promise<Finding[]> {
    const signing = await readSigning(this.context.dataDir);
    const record = await readRunnerRecord(this.context.dataDir);
    if (!signing) return [missing('Signing', false, 'No runner is signed for iPhones.', this.setup)];
    const fix = `With an iPhone attached, run ${this.fix}`;
    if (!record || !existsSync(record.ipa)) return [failure('Signing', 'The signed runner is missing.', fix)];

    const remedy = signing.apiKey ? fix : `${this.setup} --p12 FILE --profile FILE`;
    const findings = [checkEnd(new Date(record.expiresAt), remedy)];
    if (signing.apiKey && !existsSync(signing.apiKey.keyFile)) {
      const again = `${this.setup} --asc-key-id ID --asc-issuer-id ID --asc-key-file FILE`;
      findings.push(warning('Signing', `Renewal needs ${signing.apiKey.keyFile}, which is gone.`, again));
    }
    if (record.diskImage && !existsSync(record.diskImage)) {
      findings.push(failure('Disk image', `${record.diskImage} is gone.`, `${this.setup} --disk-image PATH`));
    }
    return findings;
  }

  /** The first thing that is wrong, since each depends on those before it. */
  private async phone(udid: string, record?: RunnerRecord): Promise<Finding> {
    const check = `iPhone ${udid}`;
    const setup = `${this.setup} --udid ${udid}`;
    const phone = new Phone(this.context, udid);
    const facts = await phone.facts();
    if (!facts) return failure(check, 'It does not trust this computer.', setup);
    // A host uses a runner that already answers as it is.
    const cannotStart = async (text: string, remedy: string): Promise<Finding> =>
      (await phone.hasRunningRunner())
        ? warning(check, `${text} Another runner answers on it, which a host can use but not restart.`, remedy)
        : failure(check, text, remedy);
    const problem = versionProblem(facts.version);
    if (problem) return cannotStart(`${facts.name} needs a newer iOS.`, problem);
    if (!(await phone.goIos.allowsDevelopment(facts.version))) {
      return failure(
        check,
        `${facts.name} has Developer Mode off.`,
        `${DEVELOPER_MODE_STEPS} If the switch is hidden: ${setup}`,
      );
    }
    if (!record) return cannotStart(`${facts.name} has not been set up.`, setup);
    if (!isSignedFor(record, udid)) return cannotStart(`${facts.name} is not in the profile.`, setup);

    if ((await phone.holderOf(record.bundleId)) !== 'runner') {
      const remedy = (await phone.installation.isSetUp()) ? this.fix : setup;
      return cannotStart(`${facts.name} does not have the runner.`, remedy);
    }
    return ok(
      check,
      `${facts.name}, iOS ${facts.version}: trusted, Developer Mode on, in the profile, runner installed`,
    );
  }
}
