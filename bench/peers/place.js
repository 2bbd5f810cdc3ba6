// Where the peers run: on loopback alone, with an empty HOME.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { startVirtualUsbmuxd } from '#virtual-phone';

/** Gives `work` a place with an empty HOME, and undoes what was given to its `atEnd`, the last first. */
export async function inPlace(outer, work) {
  const home = mkdtempSync(join(tmpdir(), 'tapyard-peer-'));
  const endings = [() => rmSync(home, { recursive: true })];
  const env = { ...outer.env, HOME: home, TMPDIR: home };
  try {
    return await work({ ...outer, env, atEnd: (ending) => endings.unshift(ending) });
  } finally {
    for (const ending of endings) await ending();
  }
}

export function installed({ peersDir }, contenders) {
  return contenders.filter(({ name, needs }) => {
    const absent = needs.filter((folder) => !existsSync(join(peersDir, folder, 'node_modules')));
    if (absent.length > 0) console.log(`Skipped ${name}: ${peersDir} has no ${absent.join(' or ')}`);
    return absent.length === 0;
  });
}

/** Gives `work` the place of the whole benchmark, unless there is a network that a peer could reach. */
export async function withPeers(bench, work) {
  const addresses = Object.values(networkInterfaces()).flat();
  if (process.argv.length < 3 || addresses.length === 0 || addresses.some(({ internal }) => !internal)) {
    console.error(`Usage: node ${bench} PEERS_DIR, where loopback is the only network. See the top of that file.`);
    process.exit(2);
  }
  const usbmuxd = await startVirtualUsbmuxd();
  const node = process.env.PEERS_NODE ?? process.execPath;
  const env = { USBMUXD_SOCKET_ADDRESS: usbmuxd.address };
  await inPlace({ peersDir: resolve(process.argv[2]), node, usbmuxd, env }, (run) => {
    run.atEnd(() => usbmuxd.close());
    return work(run);
  });
}
