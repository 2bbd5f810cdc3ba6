// How well the scheduler keeps phones busy, with scripted hosts on the real link.
//
//   node bench/fleet.js [idle|scale|memory]... [--size SHARE]
//
// It takes the services that TAPYARD_TEST_* name (see .ci/services.sh). Without them it is embedded, and has no `scale`.
// `--size 0.1` runs a tenth of everything. `scale` holds a socket for each queued request: raise `ulimit -n` to 20000.
import { parseArgs } from 'node:util';
import { startFarm } from './fleet/farm.js';
import { idle } from './fleet/idle.js';
import { memory } from './fleet/memory.js';
import { scale } from './fleet/scale.js';

const BENCHES = { idle, scale, memory };
const { values, positionals } = parseArgs({
  options: { size: { type: 'string', default: '1' } },
  allowPositionals: true,
});

for (const name of positionals.length > 0 ? positionals : Object.keys(BENCHES)) {
  if (!Object.hasOwn(BENCHES, name)) throw new Error(`Choose among ${Object.keys(BENCHES).join(', ')}.`);
  const farm = await startFarm();
  try {
    console.log(`${name}, on ${farm.services}`);
    console.table(await BENCHES[name](farm, (count) => Math.ceil(count * Number(values.size))));
  } finally {
    await farm.close();
  }
}
