import { statfs } from 'node:fs/promises';
import { causesOf } from './database/outage.js';

export const DISK_FULL = "The farm's storage is full. An admin must make room there; then try again.";

/** The system's codes, PostgreSQL's `disk_full`, and MinIO's. */
const CODES = ['ENOSPC', 'EDQUOT', '53100', 'XMinioStorageFull'];

/** Files leave this much to the embedded database, which grows its log 16 MiB at a time. */
export const RESERVE_BYTES = 32 * 1024 * 1024;

export function isDiskFull(error: unknown): boolean {
  return causesOf(error).some(({ code, originalCode }) => CODES.includes(originalCode ?? code ?? ''));
}

export function diskFull(): Error {
  return Object.assign(new Error(DISK_FULL), { code: 'ENOSPC' });
}

export async function freeBytes(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

export async function requireRoom(folder: string, bytes = 0): Promise<void> {
  if ((await freeBytes(folder)) < bytes + RESERVE_BYTES) throw diskFull();
}
