import { type NetworkMode, ToolError } from '#contract';
import { refusal } from '../adb/shell.js';
import type { System } from '../system.js';

export interface Radios {
  wifi: boolean;
  data: boolean;
}

export class Network {
  /** How the radios stood before the phone was taken offline. */
  private usual?: Radios;

  constructor(private readonly system: System) {}

  async set(mode: NetworkMode): Promise<void> {
    const { system } = this;
    if (mode === '3g' || mode === 'lossy') {
      throw new ToolError('unsupported', 'Android lets only root slow a network down. The mode offline works.');
    }
    if (mode === 'offline' && system.link.isOverNetwork && system.kind === 'physical') {
      throw new ToolError('unsupported', 'The farm reaches this phone over Wi-Fi, and would lose it. Use a cable.');
    }
    const now = await this.save();
    if (mode === 'offline') {
      this.usual ??= now;
      await this.put({ wifi: false, data: false });
    } else {
      // Mobile data may cost money, so it comes back only if it is known to have been on.
      await this.restore(this.usual ?? { wifi: now.wifi || !now.data, data: now.data });
    }
  }

  async save(): Promise<Radios> {
    const [wifi, data] = [
      await this.system.setting('global', 'wifi_on'),
      await this.system.setting('global', 'mobile_data'),
    ];
    // Wi-Fi is 2 when it is on in spite of flight mode, and 3 when that has turned it off (WifiSettingsStore.java).
    return { wifi: wifi === '1' || wifi === '2', data: data === '1' };
  }

  async restore(radios: Radios): Promise<void> {
    await this.put(radios);
    this.usual = undefined;
  }

  private async put(radios: Radios): Promise<void> {
    for (const radio of ['wifi', 'data'] as const) {
      const { code, text } = await this.system.shell.run([['svc', radio, radios[radio] ? 'enable' : 'disable']], {
        acts: true,
      });
      // A tablet may have no such radio.
      if (code !== 0 && !text.includes("Can't find service")) throw refusal(text);
    }
  }
}
