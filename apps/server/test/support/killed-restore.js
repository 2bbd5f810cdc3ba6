// Restores an archive into a folder, and is killed once it has loaded some of the rows.
import { readFileSync } from 'node:fs';
import { restore } from '../../../../dist/apps/server/src/backup/offline.js';

const [file, dataDir] = process.argv.slice(2);
const archive = readFileSync(file);
const middle = archive.indexOf('tables/Session/');
let readings = 0;

async function* open() {
  readings += 1;
  yield archive.subarray(0, middle);
  if (readings === 2) process.kill(process.pid, 'SIGKILL');
  yield archive.subarray(middle);
}

await restore({ dataDir, open, withoutVault: true });
