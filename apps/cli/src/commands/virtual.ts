import { LIMITS, type Platform } from '#contract';
import { type ProfileName, startVirtualAndroid, startVirtualIphone, startVirtualUsbmuxd } from '#virtual-phone';
import { pasteable } from '../installation.js';
import { UserError } from '../terminal/failure.js';
import { readUserFile } from '../terminal/files.js';
import { interruption, whenAborted } from '../terminal/interruption.js';
import { print, printJsonLine, printTable } from '../terminal/output.js';

interface VirtualOptions {
  platform: Platform;
  profile: ProfileName;
  /** The file's name on the command line, and then its text. */
  capture?: string;
  stream: boolean;
  port?: number;
  json?: boolean;
}

interface Running {
  addresses: Record<string, string | undefined>;
  describe(): void;
  close(): Promise<unknown>;
}

async function startIphone({ profile, capture, stream, port }: VirtualOptions): Promise<Running> {
  const iphone = await startVirtualIphone({ profile, capture, stream, port });
  const usbmuxd = await startVirtualUsbmuxd();
  usbmuxd.plug(iphone);
  const { wdaUrl, mjpegUrl, controlUrl } = iphone;
  return {
    addresses: { wdaUrl, mjpegUrl, usbmuxd: usbmuxd.address, controlUrl },
    describe() {
      print('A virtual iPhone is ready.\n');
      printTable([
        ['  WebDriverAgent', wdaUrl],
        ['  Picture stream', mjpegUrl ?? 'none'],
        ['  usbmuxd', `USBMUXD_SOCKET_ADDRESS=${usbmuxd.address}`],
        ['  Log and faults', controlUrl],
      ]);
      const addresses = ['--wda', wdaUrl, ...(mjpegUrl ? ['--mjpeg', mjpegUrl] : [])];
      const host = pasteable(
        'host',
        '--name',
        `virtual-${new URL(wdaUrl).port}`,
        ...addresses,
        '--dedicated',
        '--no-discover',
      );
      print(`\nAdd it to a farm:\n  ${host}`);
      print('A host, go-ios or Appium that is started with that variable finds it as if on a cable.');
    },
    close: () => Promise.all([usbmuxd.close(), iphone.close()]),
  };
}

async function startAndroid({ profile, capture, stream, port }: VirtualOptions): Promise<Running> {
  if (!stream) throw new UserError('--no-stream is for the iPhone.');
  const android = await startVirtualAndroid({ profile, capture, port });
  const { controlUrl } = android;
  const adbAddress = `${android.host}:${android.port}`;
  return {
    addresses: { adbAddress, controlUrl },
    describe() {
      print('A virtual Android phone is ready.\n');
      printTable([
        ['  adbd', adbAddress],
        ['  Log and faults', controlUrl],
      ]);
      print(`\nGive it to adb, and a host on this computer finds it:\n  adb connect ${adbAddress}`);
    },
    close: () => android.close(),
  };
}

async function start(options: VirtualOptions): Promise<Running> {
  const { platform, capture: file, port } = options;
  try {
    const capture = file && new TextDecoder().decode(await readUserFile(file, LIMITS.pageSourceBytes));
    return await (platform === 'ios' ? startIphone : startAndroid)({ ...options, capture });
  } catch (error) {
    const { syscall, code, message } = error as NodeJS.ErrnoException;
    if (syscall === 'listen')
      throw new UserError(`Port ${port} is taken or barred (${code}): choose another with --port.`);
    throw file ? new UserError(`${file}: ${message}`) : error;
  }
}

export async function virtual(options: VirtualOptions): Promise<void> {
  const stop = interruption();
  const phone = await start(options);
  if (options.json) printJsonLine(phone.addresses);
  else phone.describe();
  await whenAborted(stop);
  await phone.close();
}
