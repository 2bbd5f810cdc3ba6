import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { startHost } from '../../../host/src/main.js';
import { dataFolder, findFarm } from '../farm/credentials.js';
import { type EnrolmentChoice, enrolmentOf } from '../farm/leasing.js';
import { pasteable, VERSION } from '../installation.js';
import { UserError } from '../terminal/failure.js';
import { interruption, whenAborted } from '../terminal/interruption.js';
import { print } from '../terminal/output.js';

interface HostOptions extends EnrolmentChoice {
  name?: string;
  data?: string;
  wda?: string[];
  mjpeg?: string[];
  discover: boolean;
}

/** The same for each way to spell one address. */
function placeOf(address: string): string {
  const url = new URL(address);
  if (['localhost', '[::1]'].includes(url.hostname)) url.hostname = '127.0.0.1';
  return url.origin + url.pathname.replace(/\/+$/, '');
}

function refuseRepeats(option: string, addresses: string[]): void {
  const places = addresses.map(placeOf);
  const repeated = addresses.find((address, index) => places.indexOf(placeOf(address)) < index);
  if (repeated) throw new UserError(`${option} ${repeated} is given twice. Give each phone once.`);
}

export async function host(options: HostOptions): Promise<void> {
  const { name = hostname(), wda = [], mjpeg = [], discover } = options;
  const badUrl = [...wda, ...mjpeg].find((url) => !/^https?:$/.test(URL.parse(url)?.protocol ?? ''));
  if (badUrl !== undefined) throw new UserError(`"${badUrl}" is not an address such as http://127.0.0.1:8100.`);
  if (mjpeg.length > wda.length) throw new UserError('Each --mjpeg needs its --wda.');
  refuseRepeats('--wda', wda);
  refuseRepeats('--mjpeg', mjpeg);

  const { url, token } = findFarm({}, 'hostToken');
  const running = await startHost({
    url,
    joinToken: token,
    name,
    version: VERSION,
    dataDir: resolve(options.data ?? join(dataFolder({}), 'hosts', encodeURIComponent(name))),
    wda: wda.map((url, index) => ({ name: index === 0 ? name : `${name} ${index + 1}`, url, mjpegUrl: mjpeg[index] })),
    enrolment: enrolmentOf(options),
    discover,
    say: print,
    commandLine: (...args) => pasteable(...args, ...(process.env.TAPYARD_URL ? [] : ['--data', dataFolder({})])),
  });
  try {
    const stop = interruption();
    print(`The host ${name} has joined the farm at ${url}. Ctrl-C stops it.`);
    await Promise.race([running.stopped, whenAborted(stop)]);
  } finally {
    await running.close();
  }
}
