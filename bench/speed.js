// Times the tools on the demo phones through MCP, REST and the CLI, and counts the tool list's tokens.
// Usage: node bench/speed.js
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { ANIMATION_MS, PROFILES, tapFloorMs } from '#virtual-phone';
import { connectMcp, startFarm, TAPYARD } from './farm.js';
import { percentile, repeat, timed } from './timing.js';

const rows = [];

async function time(what, rounds, action) {
  const times = (await repeat(rounds, (round) => timed(what, () => action(round)))).map(({ ms }) => ms);
  rows.push({ what, 'median ms': percentile(times, 0.5), 'p90 ms': percentile(times, 0.9) });
  return rows.at(-1);
}

async function lease(farm, platform) {
  const session = await farm.client.openSession({ device: { platform }, wait: 60 });
  const { call } = await connectMcp(session.mcpUrl, session.token);
  return { session, call };
}

async function instant(farm, platform) {
  const { session, call } = await lease(farm, platform);
  const rest = (tool, args = {}) => farm.client.callTool(session.id, tool, args);
  const cli = (...args) =>
    promisify(execFile)(process.execPath, [TAPYARD, 'call', ...args, '--session', session.id], { env: farm.env });
  const on = (what) => `${platform} instant: ${what}`;

  await call('open_app', { app: 'Settings' });
  await time(on('look, MCP'), 200, () => call('look'));
  await time(on('look, REST'), 200, () => rest('look'));
  await time(on('look, CLI process'), 10, () => cli('look'));
  await time(on('look with a picture, MCP'), 10, () => call('look', { screenshot: true }));

  await call('open_url', { url: 'lab://container' });
  await time(on('settled tap, MCP'), 50, () => call('tap', { target: { id: 'target' } }));
  await time(on('settled tap, REST'), 20, () => rest('tap', { target: { id: 'target' } }));
  await time(on('settled tap, CLI process'), 10, () => cli('tap', 'id=target'));

  await call('open_url', { url: 'lab://unicode' });
  await time(on('type 20 characters, MCP'), 10, (round) =>
    call('type_text', { target: { id: 'field' }, text: `twenty characters ${round + 10}` }),
  );
  await call('open_url', { url: 'lab://long-list' });
  await time(on('look at 200 rows, MCP'), 50, () => call('look'));
  await time(on('settled tap in 200 rows, MCP'), 20, () => call('tap', { target: { id: 'row-3' } }));
  await farm.client.endSession(session.id);
}

async function usb(farm) {
  const { call } = await lease(farm, 'ios');
  await call('open_url', { url: 'lab://container' });
  await time('ios usb: look, MCP', 20, () => call('look'));
  const inPlace = await time('ios usb: tap that changes a text, MCP', 20, () =>
    call('tap', { target: { id: 'target' } }),
  );
  inPlace['floor ms'] = tapFloorMs(PROFILES.usb, 0);

  await call('open_app', { app: 'Settings' });
  let isInside = false;
  const push = await time('ios usb: tap that opens or leaves a page, MCP', 20, () => {
    isInside = !isInside;
    return call('tap', { target: { label: isInside ? 'General' : 'Settings' } });
  });
  push['floor ms'] = tapFloorMs(PROFILES.usb, ANIMATION_MS.navigation);
}

async function countTools(farm) {
  const session = await farm.client.openSession({ wait: 60 });
  const endpoints = {
    "a session's endpoint": [session.mcpUrl, session.token],
    "the farm's endpoint": [`${farm.credentials.url}/mcp`, farm.credentials.token],
  };
  for (const [name, address] of Object.entries(endpoints)) {
    const { tools } = await (await connectMcp(...address)).client.listTools();
    console.log(`Default tool list of ${name}: ${tools.length} tools, ${encode(JSON.stringify(tools)).length} tokens`);
  }
  await farm.client.endSession(session.id);
}

async function onFarm(profile, measure) {
  const farm = await startFarm('--demo', '--profile', profile);
  try {
    await measure(farm);
  } finally {
    await farm.close();
  }
}

await onFarm('instant', async (farm) => {
  await countTools(farm);
  for (const { platform } of await farm.client.devices()) await instant(farm, platform);
});
await onFarm('usb', usb);
console.table(rows);
