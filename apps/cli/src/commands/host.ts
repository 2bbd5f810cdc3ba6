import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { startHost } from '../../../host/src/main.js';
import { dataFolder, findFarm } from '../farm/credentials.js';
import { type EnrolmentChoice, enrolmentOf } from '../farm/leasing.js';
import { pasteable } from '../installation.js';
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

export async function host(options: HostOptions): Promise<void> {
  const { name = hostname(), wda = [], mjpeg = [], discover } = options;
  const badUrl = [...wda, ...mjpeg].find((url) => !/^https?:$/.test(URL.parse(url)?.protocol ?? ''));
  if (badUrl !== undefined) throw new UserError(`"${badUrl}" is not an address such as http://127.0.0.1:8100.`);
  if (mjpeg.length > wda.length) throw new UserError('Each --mjpeg needs its --wda.');

  const { url, token } = findFarm({}, 'hostToken');
  const running = await startHost({
    url,
    joinToken: token,
    name,
    dataDir: resolve(options.data ?? join(dataFolder({}), 'hosts', encodeURIComponent(name))),
    wda: wda.map((url, index) => ({ name: index === 0 ? name : `${name} ${index + 1}`, url, mjpegUrl: mjpeg[index] })),
    enrolment: enrolmentOf(options),
    discover,
    say: print,
    commandLine: (...args) => pasteable(...args, ...(process.env.TAPYARD_URL ? [] : ['--data', dataFolder({})])),
  });
  try {
    await Promise.race([running.stopped, whenAborted(interruption())]);
  } finally {
    await running.close();
  }
}
