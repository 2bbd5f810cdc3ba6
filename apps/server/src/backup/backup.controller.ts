import { pipeline } from 'node:stream/promises';
import { Controller, HttpCode, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import { Allow } from '../auth/principal.js';
import { ApiError } from '../http/api-error.js';
import { Described } from '../http/decorators.js';
import { Pool } from '../infrastructure/database/pool.js';
import { ObjectStore } from '../infrastructure/objects/object-store.js';
import { Settings } from '../infrastructure/settings.js';

/** A reader that has stalled must not keep retention and the next backup waiting for good. */
const STALLED_MS = 5 * 60_000;
/** Each holds up to two of the database's connections. */
const MOST_AT_ONCE = 2;

@Controller('api/v1/backup')
export class BackupController {
  private running = 0;

  constructor(
    private readonly settings: Settings,
    private readonly pool: Pool,
    private readonly objects: ObjectStore,
  ) {}

  /** A POST, so that it is in the audit log. */
  @Post()
  @HttpCode(200)
  @Allow('operate')
  @Described({ summary: 'A tar archive of every table and object, as `tapyard restore` reads it.' })
  async backUp(@Res() response: Response): Promise<void> {
    if (this.running >= MOST_AT_ONCE)
      throw new ApiError(409, 'busy', 'Two backups are being made. Wait for one to end.');
    this.running += 1;
    try {
      const { writeArchive } = await import('./write-archive.js');
      const { pool, objects, settings } = this;
      await writeArchive({ pool, objects, dataDir: settings.dataDir }, (archive) => {
        response.attachment('tapyard-backup.tar').set('cache-control', 'no-store');
        response.setTimeout(STALLED_MS, () => response.destroy());
        // It is ended only once the hold is known to have lasted.
        return pipeline(archive, response, { end: false });
      });
      response.end();
    } finally {
      this.running -= 1;
    }
  }
}
