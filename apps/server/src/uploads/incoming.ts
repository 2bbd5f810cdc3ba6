import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { LIMITS } from '#contract';
import { ApiError, badRequest } from '../http/api-error.js';
import { Settings } from '../infrastructure/settings.js';

export interface Received {
  file: string;
  sha256: string;
  bytes: number;
}

function checkSize(bytes: number): void {
  if (bytes <= LIMITS.uploadBytes) return;
  throw new ApiError(413, 'too_large', `The file is over the limit of ${LIMITS.uploadBytes / 2 ** 30} GiB.`);
}

/** A file waits on this copy's disk until all of it is there, so that the object store never sees a broken one. */
@Injectable()
export class Incoming implements OnModuleInit {
  private readonly folder: string;

  constructor(settings: Settings) {
    this.folder = join(settings.dataDir, 'incoming');
  }

  /** Removes what a crash left behind. */
  onModuleInit(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  async receive<Result>(request: IncomingMessage, keep: (received: Received) => Promise<Result>): Promise<Result> {
    checkSize(Number(request.headers['content-length'] ?? 0));
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const file = join(this.folder, randomUUID());
    const hash = createHash('sha256');
    let bytes = 0;
    async function* measured(): AsyncGenerator<Buffer> {
      // The connection is kept when reading stops, so that the refusal can be sent on it.
      for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        checkSize((bytes += chunk.length));
        hash.update(chunk);
        yield chunk;
      }
    }
    try {
      await pipeline(measured, createWriteStream(file, { mode: 0o600, flush: true })).catch((error: unknown) => {
        throw request.readableAborted ? badRequest('The upload broke off.') : error;
      });
      if (bytes === 0) throw badRequest('The file is empty.');
      return await keep({ file, bytes, sha256: hash.digest('hex') });
    } finally {
      await rm(file, { force: true });
    }
  }
}
