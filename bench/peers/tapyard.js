// Tapyard through MCP: a server, and a host that is given the phone's WDA and picture stream.
import { join } from 'node:path';
import { connectMcp, startFarm, until } from '../farm.js';

export const tapyard = {
  name: 'Tapyard',
  needs: [],
  async start({ iphone, atEnd }) {
    const farm = await startFarm();
    atEnd(() => farm.close());
    const place = ['--name', 'phone', '--data', join(farm.folder, 'phone'), '--no-discover'];
    farm.start('host', ...place, '--wda', iphone.wdaUrl, '--mjpeg', iphone.mjpegUrl, '--dedicated');
    await until(async () => (await farm.client.devices()).some(({ state }) => state === 'ready'));
    const session = await farm.client.openSession({ wait: 60 });
    const { client, call } = await connectMcp(session.mcpUrl, session.token);
    atEnd(() => client.close());
    return {
      look: () => call('look'),
      tap: (label) => call('tap', { target: { label } }),
      isSettled: (answer, atRest) => answer.includes(atRest),
    };
  },
};
