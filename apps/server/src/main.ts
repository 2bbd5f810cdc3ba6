import { lockFolder, Teardown } from '#lifecycle';
import { readCopyId } from './infrastructure/copy-id.js';
import { EmbeddedPostgres } from './infrastructure/database/embedded-postgres.js';
import { openPort } from './infrastructure/port.js';
import { type ServerOptions, Settings } from './infrastructure/settings.js';

export type { ServerOptions };

export interface RunningServer {
  url: string;
  localUrl: string;
  close(): Promise<void>;
}

/**
 * Starts the control plane, and resolves once it serves and `credentials.json` is written.
 * @throws StartupError for a problem that the user can fix
 */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const settings = new Settings(options);
  const teardown = new Teardown();
  try {
    await lockFolder(settings.dataDir, 'farm', teardown);
    const copyId = await readCopyId(settings.dataDir);
    const port = await openPort(settings, teardown);
    const postgres = settings.databaseUrl ?? new EmbeddedPostgres(settings.dataDir, teardown);
    // Imported only now, so that Nest loads on this thread while PGlite boots on another.
    const { serve } = await import('./application.js');
    await serve({ settings, copyId, port, postgres, teardown });
    teardown.add(() => port.drain());
    return { url: port.url, localUrl: port.localUrl, close: () => teardown.run() };
  } catch (error) {
    await teardown.run();
    throw error;
  }
}
