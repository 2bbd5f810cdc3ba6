import type { System } from '../system.js';

const MOCK_API = 31;
const PROVIDERS = ['gps', 'network', 'fused'];
const MOCKING = ['appops', 'set', 'com.android.shell', 'android:mock_location'];

/** Stands test providers in for the real ones (LocationShellCommand.java). Without a place, takes them away. */
export async function setLocation(system: System, place?: { latitude: number; longitude: number }): Promise<void> {
  if (!place && system.api < MOCK_API) return;
  system.needs(MOCK_API, 12, 'Setting the location', 'Use a mock location app.');
  const { shell } = system;
  const providers = (...words: string[]): Promise<void> => shell.act('cmd', 'location', 'providers', ...words);
  await shell.act(...MOCKING, 'allow');
  for (const provider of PROVIDERS) {
    if (place) {
      const position = `${place.latitude.toFixed(7)},${place.longitude.toFixed(7)}`;
      await providers('add-test-provider', provider);
      await providers('set-test-provider-enabled', provider, 'true');
      await providers('set-test-provider-location', provider, '--location', position, '--accuracy', '5');
    } else await providers('remove-test-provider', provider);
  }
  if (!place) await shell.act(...MOCKING, 'default');
}
