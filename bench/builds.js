// The peak memory of the CLI, the server and the host while a build goes through them onto a virtual phone.
// Usage: node bench/builds.js [MB...]. The farm is embedded, but for the services that TAPYARD_TEST_* name (.ci/services.sh).
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { createWriteStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import yazl from 'yazl';
import { Zip } from '#builds';
import { BUILDS } from '../test/support/builds.js';
import { freshServices } from '../test/support/services.js';
import { startFarm, TAPYARD, until } from './farm.js';

const MB = 1_000_000;
/** The virtual Android phone has 512 MiB of storage in all. */
const MOST_MB = { ios: Infinity, android: 200 };
const PROCESSES = { CLI: 'replay', server: 'server', host: 'host' };
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [50, 500];
const folder = mkdtempSync(join(tmpdir(), 'tapyard-builds-'));

/** The least build of a platform, and noise up to that size. */
async function writeBuild(platform, megabytes) {
  const zip = new yazl.ZipFile();
  writeFileSync(join(folder, 'least'), await BUILDS[platform]('com.example.large', 'Large'));
  await Zip.with(join(folder, 'least'), async (least) => {
    for (const entry of least.entries) zip.addBuffer(await least.read(entry), entry.fileName);
  });
  function* noise() {
    for (let written = 0; written < megabytes; written++) yield randomBytes(MB);
  }
  zip.addReadStream(Readable.from(noise()), 'assets/noise', { compress: false });
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(join(folder, 'build')));
  return join(folder, 'build');
}

/** The last reading before `since`, and the highest after it. */
function memoryOf(name, since) {
  const lines = readFileSync(join(folder, name), 'utf8').split('\n').slice(0, -1);
  const readings = lines.map((line) => line.split(' ').map(Number));
  const peak = readings.reduce((most, [at, bytes]) => (at >= since ? Math.max(most, bytes) : most), 0);
  return { before: readings.findLast(([at]) => at < since)?.[1], peak };
}

async function measure(platform, megabytes) {
  const file = await writeBuild(platform, megabytes);
  // A farm of its own, so that no process has grown for an earlier build.
  Object.assign(process.env, await freshServices());
  const farm = await startFarm('--demo');
  try {
    await until(async () => (await farm.client.devices()).filter(({ state }) => state === 'ready').length === 2);
    const script = join(folder, 'script.json');
    writeFileSync(script, JSON.stringify({ steps: [{ tool: 'tap', id: 'add' }] }));
    rmSync(join(folder, PROCESSES.CLI), { force: true });
    const since = Date.now();
    await promisify(execFile)(process.execPath, [TAPYARD, 'replay', script, '--build', file], { env: farm.env });
    const peaks = Object.entries(PROCESSES).map(([label, name]) => {
      const { before, peak } = memoryOf(name, since);
      return `${label} ${Math.round(peak / MB)}${before ? ` (from ${Math.round(before / MB)})` : ''}`;
    });
    return `${platform}, ${megabytes} MB, in ${Math.round((Date.now() - since) / 1000)} s: ${peaks.join(', ')}`;
  } finally {
    await farm.close();
  }
}

process.env.MEMORY_FOLDER = folder;
process.env.NODE_OPTIONS = `--import ${new URL('memory-probe.js', import.meta.url).href}`;
try {
  console.log(`Peak memory in MB, with builds stored in ${process.env.TAPYARD_TEST_S3_URL ? 'S3' : 'a folder'}`);
  for (const platform of Object.keys(BUILDS)) {
    for (const megabytes of sizes) console.log(await measure(platform, Math.min(megabytes, MOST_MB[platform])));
  }
} finally {
  rmSync(folder, { recursive: true, maxRetries: 5 });
}
