import type { Settings } from '../settings.js';
import { FolderStore } from './folder-store.js';
import type { ObjectStore } from './object-store.js';

export async function openObjects({ s3Url, dataDir }: Pick<Settings, 's3Url' | 'dataDir'>): Promise<ObjectStore> {
  return s3Url ? (await import('./s3-store.js')).S3Store.open(s3Url) : new FolderStore(dataDir);
}
