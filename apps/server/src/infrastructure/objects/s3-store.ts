import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Client } from 'minio';
import { LIMITS } from '#contract';
import { codeOf, CONNECT_TIMEOUT_MS, StartupError } from '#lifecycle';
import { within } from '../timing.js';
import {
  type ObjectFolder,
  type ObjectKey,
  ObjectStore,
  ObjectStoreOutage,
  type StoredObject,
} from './object-store.js';

/** The minio client has no timeout of its own. */
const TIMEOUT_MS = 20_000;
/** The client holds a part in memory, and its own choice is 64 MiB. This is the least that S3 takes. */
const PART_BYTES = 5 * 1024 * 1024;

async function answerTo<Answer>(request: Promise<Answer>, timeoutMs = TIMEOUT_MS): Promise<Answer> {
  try {
    return await within(timeoutMs, request);
  } catch (error) {
    throw codeOf(error) === 'NoSuchKey'
      ? error
      : new ObjectStoreOutage(`S3 failed: ${String(error)}`, { cause: error });
  }
}

export class S3Store extends ObjectStore {
  private readonly client: Client;
  private readonly bucket: string;

  private constructor(url: URL) {
    super();
    this.bucket = url.pathname.replaceAll('/', '');
    this.client = new Client({
      endPoint: url.hostname,
      port: url.port ? Number(url.port) : undefined,
      useSSL: url.protocol === 'https:',
      accessKey: decodeURIComponent(url.username),
      secretKey: decodeURIComponent(url.password),
      partSize: PART_BYTES,
    });
  }

  static async open(url: URL): Promise<S3Store> {
    try {
      const store = new S3Store(url);
      await within(CONNECT_TIMEOUT_MS, store.createMissingBucket());
      return store;
    } catch (error) {
      throw new StartupError(
        `Cannot use the bucket at ${url.host}${url.pathname} (${codeOf(error)}): start the service, or correct S3_URL.`,
      );
    }
  }

  async put(key: ObjectKey, content: Buffer): Promise<void> {
    await answerTo(this.client.putObject(this.bucket, key, content));
  }

  async get(key: ObjectKey): Promise<Buffer | undefined> {
    try {
      return await answerTo(this.client.getObject(this.bucket, key).then(buffer));
    } catch (error) {
      if (codeOf(error) === 'NoSuchKey') return undefined;
      throw error;
    }
  }

  async putFile(key: ObjectKey, file: string): Promise<void> {
    await answerTo(this.client.fPutObject(this.bucket, key, file), LIMITS.uploadSeconds * 1000);
  }

  read(key: ObjectKey): Promise<Readable> {
    return answerTo(this.client.getObject(this.bucket, key));
  }

  async open(key: ObjectKey): Promise<StoredObject | undefined> {
    try {
      // The client hands over the HTTP answer itself, so the size is that of this very version.
      const content = (await this.read(key)) as IncomingMessage;
      return { bytes: Number(content.headers['content-length']), content };
    } catch (error) {
      if (codeOf(error) === 'NoSuchKey') return undefined;
      throw error;
    }
  }

  async *list(folder: ObjectFolder): AsyncIterable<ObjectKey> {
    const items = this.client.listObjectsV2(this.bucket, folder, true) as AsyncIterable<{ name: ObjectKey }>;
    // Consoles make an empty object for a folder.
    for await (const { name } of items) if (!name.endsWith('/')) yield name;
  }

  async removeFolder(folder: ObjectFolder): Promise<void> {
    for await (const key of this.list(folder)) await this.remove(key);
  }

  remove(key: ObjectKey): Promise<void> {
    return answerTo(this.client.removeObject(this.bucket, key));
  }

  async check(): Promise<void> {
    if (!(await this.client.bucketExists(this.bucket))) throw new Error('The bucket is gone.');
  }

  private async createMissingBucket(): Promise<void> {
    if (await this.client.bucketExists(this.bucket)) return;
    await this.client.makeBucket(this.bucket).catch((error) => {
      // Another copy that started at the same moment was first.
      if (codeOf(error) !== 'BucketAlreadyOwnedByYou') throw error;
    });
  }
}
