// Seeded actions across the Lab's traps, through MCP on a whole farm, judged by the phones' own logs.
// Usage: node bench/traps.js [actions] [profile] [first seed]
import { join } from 'node:path';
import { startVirtualIphone } from '#virtual-phone';
import { tally } from '../test/traps/judge.js';
import { playTraps } from '../test/traps/seeded-actions.js';
import { connectMcp, startFarm, until } from './farm.js';

const PHONES = 4;
const [actions = 1000, profile = 'instant', firstSeed = 1] = process.argv.slice(2);
const farm = await startFarm();

async function play(index) {
  const name = `phone-${index}`;
  // One phone has no picture stream.
  const iphone = await startVirtualIphone({ profile, stream: index > 0 });
  const stream = iphone.mjpegUrl ? ['--mjpeg', iphone.mjpegUrl] : [];
  const place = ['--name', name, '--data', join(farm.folder, name), '--no-discover'];
  farm.start('host', ...place, '--wda', iphone.wdaUrl, ...stream, '--dedicated');
  await until(async () => (await farm.client.devices()).some((it) => it.name === name && it.state === 'ready'));

  const session = await farm.client.openSession({ device: { name }, wait: 60 });
  const mcp = await connectMcp(`${session.mcpUrl}?tools=all`, session.token);
  // Refs are matched to the phone's views by their frames, which only REST gives as data.
  const call = (tool, args) => (tool === 'look' ? farm.client.callTool(session.id, tool, args) : mcp.call(tool, args));
  try {
    return await playTraps({ phone: iphone.phone, call, seed: Number(firstSeed) + index, actions: actions / PHONES });
  } finally {
    await iphone.close();
  }
}

try {
  const result = tally((await Promise.all(Array.from({ length: PHONES }, (_, index) => play(index)))).flat());
  const { wrongTouches, falseSuccesses, missed, doable } = result;
  for (const [kind, records] of Object.entries({ wrongTouches, falseSuccesses, missed })) {
    for (const { trap, tool, target, answer } of records) {
      console.log(`${kind}: ${trap} ${tool} ${JSON.stringify(target)}: ${answer.split('\n')[0]}`);
    }
  }
  const succeeded = doable - missed.length;
  console.log(
    `${result.actions} actions: ${wrongTouches.length} wrong touches, ${falseSuccesses.length} false successes`,
  );
  console.log(
    `${succeeded} of the ${doable} that a finger could do succeeded (${((100 * succeeded) / doable).toFixed(1)}%)`,
  );
  process.exitCode = wrongTouches.length + falseSuccesses.length > 0 || succeeded < 0.99 * doable ? 1 : 0;
} finally {
  await farm.close();
}
