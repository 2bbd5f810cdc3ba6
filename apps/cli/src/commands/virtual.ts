import { LIMITS } from '#contract';
import { type ProfileName, startVirtualIphone, type VirtualIphone } from '#virtual-phone';
import { pasteable } from '../installation.js';
import { UserError } from '../terminal/failure.js';
import { readUserFile } from '../terminal/files.js';
import { interruption, whenAborted } from '../terminal/interruption.js';
import { print, printJsonLine, printTable } from '../terminal/output.js';

interface VirtualOptions {
  profile: ProfileName;
  capture?: string;
  stream: boolean;
  port?: number;
  json?: boolean;
}

async function start({ profile, capture: file, stream, port }: VirtualOptions): Promise<VirtualIphone> {
  try {
    const capture = file && new TextDecoder().decode(await readUserFile(file, LIMITS.pageSourceBytes));
    return await startVirtualIphone({ profile, capture, stream, port });
  } catch (error) {
    const { syscall, code, message } = error as NodeJS.ErrnoException;
    if (syscall === 'listen')
      throw new UserError(`Port ${port} is taken or barred (${code}): choose another with --port.`);
    throw file ? new UserError(`${file}: ${message}`) : error;
  }
}

function describe({ wdaUrl, mjpegUrl, controlUrl }: VirtualIphone): void {
  print('A virtual iPhone is ready.\n');
  printTable([
    ['  WebDriverAgent', wdaUrl],
    ['  Picture stream', mjpegUrl ?? 'none'],
    ['  Log and faults', controlUrl],
  ]);
  const addresses = ['--wda', wdaUrl, ...(mjpegUrl ? ['--mjpeg', mjpegUrl] : [])];
  const name = `virtual-${new URL(wdaUrl).port}`;
  print(`\nAdd it to a farm:\n  ${pasteable('host', '--name', name, ...addresses, '--dedicated', '--no-discover')}`);
}

export async function virtual(options: VirtualOptions): Promise<void> {
  const stop = interruption();
  const phone = await start(options);
  const { wdaUrl, mjpegUrl, controlUrl } = phone;
  if (options.json) printJsonLine({ wdaUrl, mjpegUrl, controlUrl });
  else describe(phone);
  await whenAborted(stop);
  await phone.close();
}
