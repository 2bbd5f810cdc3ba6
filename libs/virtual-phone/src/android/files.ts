import { posix } from 'node:path';

const STORAGE = '/storage/emulated/0';
const WRITABLE = ['/data/local/tmp', STORAGE];
const FOLDERS = ['/data/local/tmp', ...['DCIM', 'Download', 'Pictures'].map((name) => `${STORAGE}/${name}`)];

/** All files together, which are kept in memory. */
export const STORAGE_BYTES = 512 * 1024 * 1024;

export class FileError extends Error {}

export function realPath(path: string): string {
  return posix.resolve('/', path).replace(/^\/(sdcard|storage\/self\/primary)(?=\/|$)/, STORAGE);
}

/** The part of the file system that the shell user can reach. */
export class Files {
  private readonly contents = new Map<string, Buffer>();
  private readonly folders = new Set(FOLDERS);

  /** Undefined for a folder and for what is missing. */
  find(path: string): Buffer | undefined {
    return this.contents.get(realPath(path));
  }

  isFolder(path: string): boolean {
    return this.folders.has(realPath(path)) || this.beneath(path).length > 0;
  }

  exists(path: string): boolean {
    return this.find(path) !== undefined || this.isFolder(path);
  }

  read(path: string): Buffer {
    const content = this.find(path);
    if (!content) throw new FileError(this.isFolder(path) ? 'Is a directory' : 'No such file or directory');
    return content;
  }

  list(path: string): string[] {
    const folder = realPath(path);
    const names = this.beneath(path).map((inner) => posix.relative(folder, inner).replace(/\/.*/s, ''));
    return [...new Set(names)].sort();
  }

  write(path: string, content: Buffer): void {
    this.checkWritable(path);
    if (this.isFolder(path)) throw new FileError('Is a directory');
    if (!this.isFolder(posix.dirname(path))) throw new FileError('No such file or directory');
    this.writeAsSystem(path, content);
  }

  writeAsSystem(path: string, content: Buffer): void {
    let used = content.length - (this.find(path)?.length ?? 0);
    for (const other of this.contents.values()) used += other.length;
    if (used > STORAGE_BYTES) throw new FileError('No space left on device');
    this.contents.set(realPath(path), content);
  }

  makeFolder(path: string): void {
    if (this.isFolder(path)) return;
    this.checkWritable(path);
    this.folders.add(realPath(path));
  }

  remove(path: string): void {
    this.checkWritable(path);
    this.removeAsSystem(path);
  }

  removeAsSystem(path: string): void {
    for (const gone of [realPath(path), ...this.beneath(path)]) {
      this.contents.delete(gone);
      this.folders.delete(gone);
    }
  }

  clearWritable(): void {
    for (const folder of WRITABLE) this.removeAsSystem(folder);
    for (const folder of FOLDERS) this.folders.add(folder);
  }

  private beneath(path: string): string[] {
    const prefix = posix.join(realPath(path), '/');
    return [...this.contents.keys(), ...this.folders].filter((other) => other.startsWith(prefix));
  }

  private checkWritable(path: string): void {
    const real = realPath(path);
    if (WRITABLE.some((folder) => real.startsWith(`${folder}/`))) return;
    throw new FileError(real.startsWith('/data') ? 'Permission denied' : 'Read-only file system');
  }
}
