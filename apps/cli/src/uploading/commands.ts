import { basename } from 'node:path';
import { describeIssues, uploadNameSchema } from '#contract';
import { connect, type FarmOptions } from '../farm/credentials.js';
import { UserError } from '../terminal/failure.js';
import { print, printJson, printTable } from '../terminal/output.js';
import { contentOf, describeSize } from './content.js';

interface UploadOptions extends FarmOptions {
  name?: string;
  json?: boolean;
}

export async function upload(file: string, options: UploadOptions): Promise<void> {
  const content = await contentOf(file);
  const name = uploadNameSchema.safeParse(options.name ?? basename(file));
  if (!name.success) throw new UserError(`Choose another name with --name: ${describeIssues(name.error)}`);
  const stored = await connect(options).upload(name.data, content);
  if (options.json) return printJson(stored);
  print(`Uploaded ${describeSize(stored.bytes)} as ${stored.name}. Give that name to install_app or media.`);
}

export async function listUploads(options: UploadOptions): Promise<void> {
  const items = await connect(options).uploads();
  if (options.json) return printJson({ items });
  if (items.length === 0) return print('No uploads.');
  printTable([
    ['NAME', 'SIZE', 'UPLOADED', 'SHA-256'],
    ...items.map(({ name, bytes, uploadedAt, sha256 }) => [name, describeSize(bytes), uploadedAt, sha256.slice(0, 12)]),
  ]);
}

export async function removeUpload(name: string, options: UploadOptions): Promise<void> {
  await connect(options).removeUpload(name);
  if (options.json) return printJson({ ok: true, name });
  print(`${name} is removed.`);
}
