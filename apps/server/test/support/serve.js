// The built server in a process of its own. It tells its parent how the start went, and closes when the parent leaves.
import { startServer } from '../../../../dist/apps/server/src/main.js';

try {
  const server = await startServer(JSON.parse(process.argv[2]));
  process.once('disconnect', () => server.close());
  process.send({ url: server.url });
} catch ({ name, message, stack }) {
  process.send({ error: { name, message, stack } }, () => process.disconnect());
}
