import { Failure, readArguments, subcommands, thrown, type Command, type Invocation } from '../command.js';

const SHELL_NAMES = ['2000', 'shell', 'com.android.shell'];

function opKey(args: string[]): [key: string, operation: string, mode?: string] {
  const [owner = '', operation = '', mode] = readArguments(args, ['--user']).words;
  const name = operation.replace(/^android:/, '').toUpperCase();
  return [`${SHELL_NAMES.includes(owner) ? 'shell' : owner} ${name}`, name, mode];
}

export const appops = subcommands({
  set: ({ android, args }) => {
    const [key, , mode = ''] = opKey(args);
    if (!['allow', 'ignore', 'deny', 'default', 'foreground'].includes(mode)) {
      throw new Failure(`Error: Mode ${mode} is not valid`, 255);
    }
    android.stored.appOps.set(key, mode);
  },
  get: ({ android, args }) => {
    const [key, name] = opKey(args);
    const mode = android.stored.appOps.get(key);
    return [mode ? `${name}: ${mode}` : 'No operations.'];
  },
});

/** The shell may touch test providers only once `appops` lets it mock locations. */
function onProvider(name: string, act: (call: Invocation, provider: string) => void): [string, Command] {
  const command: Command = (call) => {
    const { appOps, testProviders } = call.android.stored;
    const [provider = ''] = call.args;
    if (appOps.get('shell MOCK_LOCATION') !== 'allow') {
      throw thrown(
        'providers',
        'SecurityException: com.android.shell from uid 2000 not allowed to perform MOCK_LOCATION',
      );
    }
    if (name.startsWith('set-') && !testProviders.has(provider)) {
      throw thrown('providers', `IllegalArgumentException: ${provider} provider is not a test provider`);
    }
    act(call, provider);
  };
  return [name, command];
}

function setLocation({ android, args }: Invocation, provider: string): void {
  const given = readArguments(args, ['--location', '--accuracy', '--time']).values.get('--location') ?? '';
  const [latitude = NaN, longitude = NaN] = given.split(',').map(parseFloat);
  if (Number.isNaN(latitude + longitude)) {
    throw thrown(
      'providers',
      'IllegalArgumentException: Location argument must be in the form of "<LATITUDE>,<LONGITUDE>"',
    );
  }
  // Apps hear nothing from a provider that is not enabled.
  if (android.stored.testProviders.get(provider)) android.phone.device.set('location', { latitude, longitude });
}

export const location = subcommands({
  'is-location-enabled': () => ['true'],
  providers: subcommands(
    Object.fromEntries([
      onProvider('add-test-provider', ({ android }, provider) => android.stored.testProviders.set(provider, false)),
      onProvider('set-test-provider-enabled', ({ android, args }, provider) => {
        android.stored.testProviders.set(provider, args[1] === 'true');
      }),
      onProvider('set-test-provider-location', setLocation),
      onProvider('remove-test-provider', ({ android: { stored, phone } }, provider) => {
        if (stored.testProviders.delete(provider) && stored.testProviders.size === 0)
          phone.device.set('location', null);
      }),
    ]),
  ),
});
