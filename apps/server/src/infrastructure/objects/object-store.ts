import type { Readable } from 'node:stream';

/** Every key starts with its project. Its parts are ids and checked names, never free text. */
export type ObjectKey = `projects/${string}`;

export type ObjectFolder = 'projects/' | `projects/${string}/`;

export function leaseObject(lease: { projectId: string; id: string }, name: string): ObjectKey {
  return `projects/${lease.projectId}/leases/${lease.id}/${name}`;
}

export function runObject(run: { projectId: string; id: string }, name: string): ObjectKey {
  return `projects/${run.projectId}/runs/${run.id}/${name}`;
}

export function uploadObject(upload: { projectId: string; objectId: string }): ObjectKey {
  return `projects/${upload.projectId}/uploads/${upload.objectId}`;
}

export function referenceObject(projectId: string, sha256: string): ObjectKey {
  return `projects/${projectId}/references/${sha256}.png`;
}

export interface StoredObject {
  bytes: number;
  content: Readable;
}

/** The service is away, or refuses what it is asked. */
export class ObjectStoreOutage extends Error {}

export abstract class ObjectStore {
  abstract put(key: ObjectKey, content: Buffer): Promise<void>;
  abstract get(key: ObjectKey): Promise<Buffer | undefined>;
  /** For what is too large to hold in memory. `file` is in the data folder, and may be moved. */
  abstract putFile(key: ObjectKey, file: string): Promise<void>;
  abstract read(key: ObjectKey): Promise<Readable>;
  /** Nothing if it is not there. */
  abstract open(key: ObjectKey): Promise<StoredObject | undefined>;
  /** Every key in a folder, at any depth. */
  abstract list(folder: ObjectFolder): AsyncIterable<ObjectKey>;
  abstract removeFolder(folder: ObjectFolder): Promise<void>;
  abstract remove(key: ObjectKey): Promise<void>;
  /** Rejects while the store cannot be used. */
  abstract check(): Promise<void>;
}
