import { type Dispatcher, request } from 'undici';
import { ToolError, type Upload, uploadSchema } from '#contract';
import type { Credential } from '../link/credential.js';
import type { Stored, UploadCache } from './upload-cache.js';

type Path = [kind: 'uploads' | 'builds', name: string, part?: 'content'];

function notFetched(): ToolError {
  return new ToolError('reconnecting', 'The file could not be fetched from the farm. Nothing changed. Try again.');
}

/** The farm's uploads, as far as a lease reaches them. A name is looked up each time, even for what is cached. */
export class Uploads {
  constructor(
    private readonly credential: Credential,
    private readonly cache: UploadCache,
  ) {}

  async find(leaseId: string, name: string, signal: AbortSignal): Promise<Upload> {
    const body = await this.get(leaseId, ['uploads', name], signal);
    const upload = uploadSchema.safeParse(await body.json().catch(() => undefined)).data;
    if (!upload) throw notFetched();
    return upload;
  }

  withFile<Result>(
    leaseId: string,
    upload: Upload,
    signal: AbortSignal,
    use: (file: string) => Promise<Result>,
  ): Promise<Result> {
    return this.cache.use(upload, () => this.content(leaseId, ['uploads', upload.name], signal), use);
  }

  withBuild<Result>(
    leaseId: string,
    build: Stored,
    signal: AbortSignal,
    use: (file: string) => Promise<Result>,
  ): Promise<Result> {
    return this.cache.use(build, () => this.content(leaseId, ['builds', build.sha256], signal), use);
  }

  private async *content(leaseId: string, [kind, name]: Path, signal: AbortSignal): AsyncGenerator<Buffer> {
    const body = await this.get(leaseId, [kind, name, 'content'], signal);
    try {
      yield* body as AsyncIterable<Buffer>;
    } catch {
      throw notFetched();
    }
  }

  private async get(leaseId: string, segments: Path, signal: AbortSignal): Promise<Dispatcher.ResponseData['body']> {
    const [kind, name] = segments;
    const path = ['leases', leaseId, ...segments].map((segment = '') => encodeURIComponent(segment)).join('/');
    const headers = { authorization: `Bearer ${this.credential.token}` };
    const answer = await request(`${this.credential.url}/api/v1/host/${path}`, { headers, signal }).catch(
      () => undefined,
    );
    if (answer?.statusCode === 200) return answer.body;
    await answer?.body.dump();
    if (answer?.statusCode !== 404 || kind === 'builds') throw notFetched();
    const remedy = `Leave it out to get a URL to upload to. On the command line, give a file as ./${name}.`;
    throw new ToolError('not_found', `There is no upload "${name}". ${remedy}`);
  }
}
