import { setTimeout as sleep } from 'node:timers/promises';
import { GoIosError } from '../go-ios.js';
import { versionProblem } from '../versions.js';
import { DEVELOPER_MODE_STEPS, Phone, type PhoneFacts } from './phone.js';
import { SetupError } from './setup-error.js';
import type { SetupContext } from './setup-files.js';
import type { SignedRunner } from './signed-runner.js';
import { TrialRun } from './trial-run.js';

const POLL_MS = 1000;
const AUTOMATION_STEPS =
  'On the phone, switch on Settings > Developer > Enable UI Automation. Keep it unlocked, and enter its passcode if it asks.';
const DOWNLOAD_NOTICE =
  "Mounting Apple's developer disk image. go-ios downloads it from a third party (deviceboxhq.com; GitHub before iOS 17), and the phone checks Apple's signature on it. To use your own, give --disk-image.";

/** The steps for one iPhone. Each looks at the phone first, and does only what is missing. */
export class PhoneSetup {
  readonly phone: Phone;

  constructor(
    private readonly context: SetupContext,
    readonly udid: string,
    /** How long a person may take over one step. */
    private readonly patienceMs: number,
  ) {
    this.phone = new Phone(context, udid);
  }

  /** Trust, then Developer Mode. */
  async open(): Promise<PhoneFacts> {
    const facts = await this.waitFor('Unlock the phone, tap Trust, and enter its passcode.', () => this.pair());
    const problem = versionProblem(facts.version);
    if (problem) throw new SetupError(problem);
    this.context.say(`✓ ${facts.name}, iOS ${facts.version}, trusts this computer`);

    const allowsDevelopment = (): Promise<boolean> => this.phone.goIos.allowsDevelopment(facts.version);
    if (!(await allowsDevelopment())) {
      // `devmode enable` would restart the phone unasked, and cannot get past a passcode (ios/amfi).
      await this.phone.goIos.run(['devmode', 'reveal']);
      await this.waitFor(DEVELOPER_MODE_STEPS, allowsDevelopment);
    }
    this.context.say('✓ Developer Mode is on');
    return facts;
  }

  async needsInstalling(runner: SignedRunner): Promise<boolean> {
    const { bundleId } = runner.record;
    const holder = await this.phone.holderOf(bundleId);
    if (holder === 'another app') {
      throw new SetupError(
        `Another app on the phone is ${bundleId}, and the runner would replace it. Use a wildcard profile, or another --bundle-id.`,
      );
    }
    const { installation } = this.phone;
    return !(holder && (await installation.isOf(runner.record)) && (await installation.isSetUp()));
  }

  /** It ends by starting the runner once, which is the only way to learn that UI Automation is on. */
  async install({ record }: SignedRunner, facts: PhoneFacts): Promise<void> {
    const { say } = this.context;
    const trial = new TrialRun(this.context, this.phone, facts);
    try {
      if (record.diskImage === undefined) say(DOWNLOAD_NOTICE);
      await trial.openTunnel(record);
      say('✓ The disk image is mounted, and its services can be reached');
      say('Installing and starting the runner…');
      // The phone may be waiting for its owner while the first start hangs, so this cannot wait for a failure.
      say(`→ ${AUTOMATION_STEPS}`);
      await this.retry(AUTOMATION_STEPS, () => trial.start());
    } finally {
      await trial.close();
    }
    await this.phone.installation.note({ isSetUp: true });
  }

  /** `pair` fails until Trust is tapped, and go-ios 1.2.0 may report success for a locked phone: `info` decides. */
  private async pair(): Promise<PhoneFacts | undefined> {
    const known = await this.phone.facts();
    if (known) return known;
    await this.phone.goIos.run(['pair']).catch((error: unknown) => {
      if (!String(error).includes('UserDeniedPairing')) throw error;
      throw new SetupError("Don't Trust was tapped. Unplug the phone, plug it in again, and run this again.");
    });
    return this.phone.facts();
  }

  /** Says what to do only if it turns out to be needed. */
  private waitFor<T>(instruction: string, attempt: () => Promise<T | false | undefined>): Promise<T> {
    return this.retry(instruction, attempt, () => this.context.say(`→ ${instruction}`));
  }

  /** go-ios fails in many ways while a phone is locked or restarting, so its errors count as "not yet". */
  private async retry<T>(
    instruction: string,
    attempt: () => Promise<T | false | undefined>,
    onFirstMiss?: () => void,
  ): Promise<T> {
    const giveUpAt = performance.now() + this.patienceMs;
    for (let misses = 0; ; misses++) {
      let complaint = '';
      try {
        const result = await attempt();
        if (result) return result;
      } catch (error) {
        if (!(error instanceof GoIosError)) throw error;
        complaint = ` (go-ios said: ${error.message})`;
      }
      if (performance.now() >= giveUpAt) throw new SetupError(`${instruction} Then run this again.${complaint}`);
      if (misses === 0) onFirstMiss?.();
      await sleep(POLL_MS);
    }
  }
}
