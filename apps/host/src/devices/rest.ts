import { batterySchema, type DeviceReport } from '#contract';
import type { Vitals } from '#drivers';
import type { HealthRules } from './health-rules.js';

/** A phone must get this far past a limit to come back, or one at the limit would come and go with every lease. */
const MARGIN = { percent: 10, celsius: 5 };

/** Holds back a phone that is too hot or nearly flat. */
export class Rest {
  private vitals: Vitals = {};
  private isFlat = false;
  private isHot = false;

  constructor(private readonly rules: HealthRules) {}

  get report(): Pick<DeviceReport, 'battery' | 'resting'> {
    return { battery: this.vitals.battery, resting: this.reason };
  }

  /** It names no reading, so that it stays the same while the phone recovers. */
  get reason(): string | undefined {
    const { minPercent, maxCelsius } = this.rules;
    const hot = 'Give it air, away from other phones and the sun.';
    if (this.isHot) return `It is too hot, and comes back at ${maxCelsius - MARGIN.celsius} °C. ${hot}`;
    if (this.vitals.isThrottled) return `It says that it is too hot, and comes back when it has cooled. ${hot}`;
    if (!this.isFlat) return undefined;
    const remedy = this.vitals.battery?.charging ? 'It is charging.' : 'It is not charging: check its cable and hub.';
    return `Its battery is nearly flat, and it comes back at ${minPercent + MARGIN.percent}%. ${remedy}`;
  }

  /** What a phone does not tell holds it back no longer. */
  note(vitals: Vitals): void {
    const { minPercent, maxCelsius } = this.rules;
    // A reading that the farm refused would take the host's other phones with it.
    this.vitals = { ...vitals, battery: batterySchema.safeParse(vitals.battery).data };
    const { percent = Infinity, celsius = -Infinity } = this.vitals.battery ?? {};
    this.isFlat = percent < minPercent + (this.isFlat ? MARGIN.percent : 0);
    this.isHot = this.isHot ? celsius > maxCelsius - MARGIN.celsius : celsius >= maxCelsius;
  }
}
