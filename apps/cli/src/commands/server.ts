import { type ServerOptions, startServer } from '../../../server/src/main.js';
import { credentialsFile, dataFolder, type FarmOptions } from '../farm/credentials.js';
import { FarmFolder } from '../farm/folder.js';
import { describeWayIn } from '../identity/first-link.js';
import { interruption, whenAborted } from '../terminal/interruption.js';
import { print } from '../terminal/output.js';

export async function server(options: FarmOptions & Omit<ServerOptions, 'dataDir'>): Promise<void> {
  const stop = interruption();
  await FarmFolder.use(dataFolder(options), async (folder) => {
    const { port, listen, publicUrl } = options;
    const running = await startServer({ dataDir: folder.serverDir, port, listen, publicUrl });
    try {
      const wayIn = await describeWayIn(running.localUrl, folder.serverCredentials().token);
      folder.announce();
      print(`The server is ready at ${running.url}\nIts tokens are in ${credentialsFile(folder.path)}\n${wayIn}`);
      await whenAborted(stop);
    } finally {
      await running.close();
    }
  });
}
