import type { Phone } from '../model/phone.js';
import type { PairedHost } from './usb/pairing.js';

export type TrustAnswer = 'none' | 'trusted' | 'denied';

const QUESTION = 'Trust This Computer?';

/** Whether the phone's owner trusts the computer, and the pairings that were made since. */
export class Trust {
  /** By HostID. */
  readonly hosts = new Map<string, PairedHost>();

  constructor(
    private readonly phone: Phone,
    public answer: TrustAnswer,
  ) {
    // "Don't Trust" lasts until the cable is pulled.
    phone.faults.on('unplug', () => {
      if (this.answer === 'denied') this.answer = 'none';
    });
  }

  private get asking(): boolean {
    return this.phone.systemAlert?.content.title === QUESTION;
  }

  ask(): void {
    if (this.asking) return;
    this.phone.showSystemAlert({
      title: QUESTION,
      message: 'Your settings and data will be accessible from this computer when connected.',
      buttons: [
        { label: 'Trust', onTap: () => this.decide('trusted') },
        { label: 'Don’t Trust', onTap: () => this.decide('denied') },
      ],
    });
  }

  decide(answer: 'trusted' | 'denied'): void {
    this.answer = answer;
    if (answer === 'denied') this.hosts.clear();
    if (this.asking) this.phone.systemAlert = undefined;
    this.phone.log.record({ type: 'device', change: 'trust', value: answer });
    this.phone.timeline.changed();
  }
}
