import { randomUUID } from 'node:crypto';
import { request } from 'undici';
import { ToolError } from '#contract';

const UPLOAD_MS = 20_000;

/** Pictures go over HTTP, so that they never hold up the command link. Gives the artifact's name. */
export async function uploadPicture(
  url: string,
  token: string,
  leaseId: string,
  image: Buffer,
  format?: 'png',
): Promise<string> {
  const name = `${randomUUID()}.${format ?? 'jpg'}`;
  const answer = await request(`${url}/api/v1/host/leases/${encodeURIComponent(leaseId)}/artifacts/${name}`, {
    method: 'PUT',
    headers: { authorization: `Bearer ${token}`, 'content-type': `image/${format ?? 'jpeg'}` },
    body: image,
    signal: AbortSignal.timeout(UPLOAD_MS),
  }).catch(() => undefined);
  await answer?.body.dump();
  if (answer && answer.statusCode < 300) return name;
  throw new ToolError('reconnecting', 'The picture could not be stored on the farm. Ask for it again.');
}
