import type { ProfileName } from '#virtual-phone';
import type { HostOptions } from '../../../host/src/main.js';

export const DEMO_NAMES = { ios: 'Virtual iPhone', android: 'Virtual Android' };

export interface DemoAddresses {
  forHost: NonNullable<HostOptions['demo']>;
  controls: { name: string; controlUrl: string }[];
}

/** Loads the virtual phones, and gives the function that starts the demo's two. */
export async function loadDemoPhones(): Promise<
  (options: { profile: ProfileName }) => Promise<{ addresses: DemoAddresses; close(): Promise<void> }>
> {
  const { startVirtualAndroid, startVirtualIphone, startVirtualUsbmuxd } = await import('#virtual-phone');
  return async ({ profile }) => {
    const [usbmuxd, iphone, android] = await Promise.all([
      startVirtualUsbmuxd(),
      startVirtualIphone({ name: DEMO_NAMES.ios, profile }),
      startVirtualAndroid({ name: DEMO_NAMES.android, profile }),
    ]);
    usbmuxd.plug(iphone);
    const { host, port } = android;
    return {
      addresses: {
        forHost: { usbmuxd: usbmuxd.address, adbd: { name: DEMO_NAMES.android, host, port } },
        controls: [
          { name: DEMO_NAMES.ios, controlUrl: iphone.controlUrl },
          { name: DEMO_NAMES.android, controlUrl: android.controlUrl },
        ],
      },
      close: async () => void (await Promise.all([usbmuxd.close(), iphone.close(), android.close()])),
    };
  };
}
