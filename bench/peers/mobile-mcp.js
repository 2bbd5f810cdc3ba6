// mobile-mcp on its WDA route, which it calls legacy. Its default route needs its own agent on the phone.
// It runs `ios info` before each step: that is the real go-ios, on the virtual usbmuxd. Most of its time on
// the profile `instant` is go-ios starting.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serve, startMcp } from './serving.js';

/** Both are fixed in its lib/ios.js. It only checks that something listens on the tunnel's. */
export const WDA_PORT = 8100;
const TUNNEL_PORT = 60105;

const chip = process.arch === 'x64' ? 'amd64' : process.arch;
const GO_IOS = fileURLToPath(import.meta.resolve(`go-ios/dist/go-ios-linux-${chip}_linux_${chip}/ios`));

function centreOf(label, screen) {
  const line = new RegExp(`label="${label}".* at=(\\d+),(\\d+) size=(\\d+)x(\\d+)`);
  const [x, y, width, height] = screen.match(line).slice(1).map(Number);
  return { x: x + width / 2, y: y + height / 2 };
}

export const mobileMcp = {
  name: 'mobile-mcp',
  needs: ['mobile-mcp'],
  async start(place) {
    await serve(place, TUNNEL_PORT, (_, response) => response.writeHead(404).end());
    const main = join(place.peersDir, 'mobile-mcp/node_modules/@mobilenext/mobile-mcp/lib/index.js');
    const call = await startMcp(place, [main], {
      MOBILEMCP_DISABLE_TELEMETRY: '1',
      MOBILEMCP_LEGACY_ROBOT: '1',
      GO_IOS_PATH: GO_IOS,
      GO_IOS_AGENT_HOST: '127.0.0.1',
      GO_IOS_AGENT_PORT: String(TUNNEL_PORT),
    });
    const device = place.iphone.udid;
    return {
      look: () => call('mobile_list_elements_on_screen', { device }),
      tap(label, screen) {
        const steps = [{ name: 'mobile_click_on_screen_at_coordinates', arguments: centreOf(label, screen) }];
        return call('mobile_batch_commands', { device, steps, listElementsAtEnd: true });
      },
      isSettled: (answer, atRest) => answer.endsWith(atRest),
    };
  },
};
