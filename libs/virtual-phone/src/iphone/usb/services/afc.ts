import type { Duplex } from 'node:stream';
import { readExactly } from '../wire.js';
import { contentOf, sizeOf, type Entry, type Files } from './files.js';

// Apple File Conduit, as in afc/protocol.js of appium-ios-device.
const MAGIC = Buffer.from('CFA6LPAA');
const HEADER_BYTES = 40;
const OPERATION = {
  status: 0x01,
  data: 0x02,
  readFolder: 0x03,
  remove: 0x08,
  makeFolder: 0x09,
  fileInfo: 0x0a,
  open: 0x0d,
  opened: 0x0e,
  read: 0x0f,
  write: 0x10,
  close: 0x14,
  removeAll: 0x22,
};
const STATUS = {
  success: 0,
  readError: 4,
  invalidArgument: 7,
  notFound: 8,
  isFolder: 9,
  denied: 10,
  unsupported: 15,
  noSpace: 18,
  notEmpty: 33,
};
const MODE = { read: 1, write: 3 };
/** The files are held in memory. */
const CAPACITY_BYTES = 512 * 1024 * 1024;
const MAX_PATH_BYTES = 1024;

interface Reply {
  operation: number;
  parameters?: Buffer;
  content?: Buffer;
}

interface OpenFile {
  entry: Entry;
  mode: number;
  position: number;
}

function uint64s(...values: number[]): Buffer {
  const buffer = Buffer.alloc(8 * values.length);
  values.forEach((value, index) => buffer.writeBigUInt64LE(BigInt(value), 8 * index));
  return buffer;
}

function uint64At(buffer: Buffer, index: number): number {
  return Number(buffer.readBigUInt64LE(8 * index));
}

function status(name: keyof typeof STATUS): Reply {
  return { operation: OPERATION.status, parameters: uint64s(STATUS[name]) };
}

function strings(items: (string | number)[]): Reply {
  return { operation: OPERATION.data, content: Buffer.from(items.map((item) => `${item}\0`).join('')) };
}

function fileInfo(entry: Entry): Reply {
  const nanoseconds = `${Math.round(entry.modified)}000000`;
  const info = {
    st_size: sizeOf(entry),
    st_blocks: Math.ceil(sizeOf(entry) / 512),
    st_nlink: entry.chunks ? 1 : 2,
    st_ifmt: entry.chunks ? 'S_IFREG' : 'S_IFDIR',
    st_mtime: nanoseconds,
    st_birthtime: nanoseconds,
  };
  return strings(Object.entries(info).flat());
}

class Conduit {
  private readonly openFiles = new Map<number, OpenFile>();
  private lastHandle = 0;
  private freeBytes = 0;

  constructor(private readonly files: Files) {}

  answer(operation: number, payload: Buffer): Reply {
    switch (operation) {
      case OPERATION.read:
      case OPERATION.write:
      case OPERATION.close:
        return this.useHandle(operation, payload);
      case OPERATION.open:
        return this.usePath(payload.subarray(8), (path) => this.open(path, uint64At(payload, 0)));
      case OPERATION.makeFolder:
        return this.usePath(payload, (path) => {
          this.files.makeFolder(path);
          return status('success');
        });
      case OPERATION.readFolder:
      case OPERATION.fileInfo:
      case OPERATION.remove:
      case OPERATION.removeAll:
        return this.usePath(payload, (path) => this.useEntry(operation, path));
      default:
        return status('unsupported');
    }
  }

  /** Some clients end a path with a zero byte, and some do not. */
  private usePath(payload: Buffer, use: (path: string) => Reply): Reply {
    return payload.length > MAX_PATH_BYTES ? status('invalidArgument') : use(payload.toString().replace(/\0$/, ''));
  }

  private useEntry(operation: number, path: string): Reply {
    const entry = this.files.get(path);
    if (!entry) return status('notFound');
    if (operation === OPERATION.fileInfo) return fileInfo(entry);
    const inside = this.files.below(path);
    if (operation === OPERATION.readFolder) {
      return entry.chunks ? status('readError') : strings(['.', '..', ...inside.filter((name) => !name.includes('/'))]);
    }
    if (operation === OPERATION.remove && inside.length > 0) return status('notEmpty');
    this.files.remove(path);
    return status('success');
  }

  private open(path: string, mode: number): Reply {
    if (mode !== MODE.read && mode !== MODE.write) return status('unsupported');
    const existing = this.files.get(path);
    if (existing && !existing.chunks) return status('isFolder');
    const entry = mode === MODE.read ? existing : this.files.create(path);
    if (!entry) return status('notFound');
    this.freeBytes = CAPACITY_BYTES - this.files.usedBytes;
    this.openFiles.set(++this.lastHandle, { entry, mode, position: 0 });
    return { operation: OPERATION.opened, parameters: uint64s(this.lastHandle) };
  }

  private useHandle(operation: number, payload: Buffer): Reply {
    const handle = uint64At(payload, 0);
    const file = this.openFiles.get(handle);
    if (!file) return status('invalidArgument');
    if (operation === OPERATION.close) {
      this.openFiles.delete(handle);
      return status('success');
    }
    if (file.mode !== (operation === OPERATION.read ? MODE.read : MODE.write)) return status('denied');
    if (operation === OPERATION.read) {
      const content = contentOf(file.entry).subarray(file.position, file.position + uint64At(payload, 1));
      file.position += content.length;
      return { operation: OPERATION.data, content };
    }
    const chunk = payload.subarray(8);
    if (chunk.length > this.freeBytes) return status('noSpace');
    this.freeBytes -= chunk.length;
    file.entry.chunks?.push(chunk);
    return status('success');
  }
}

export async function serveAfc(stream: Duplex, files: Files): Promise<void> {
  const conduit = new Conduit(files);
  for (;;) {
    const header = await readExactly(stream, HEADER_BYTES);
    if (!header.subarray(0, MAGIC.length).equals(MAGIC)) throw new Error('This is not an AFC packet.');
    const payload = await readExactly(stream, uint64At(header, 1) - HEADER_BYTES);
    const reply = conduit.answer(uint64At(header, 4), payload);
    const { operation, parameters = Buffer.alloc(0), content = Buffer.alloc(0) } = reply;
    const untilContent = HEADER_BYTES + parameters.length;
    const fields = uint64s(untilContent + content.length, untilContent, uint64At(header, 3), operation);
    stream.write(Buffer.concat([MAGIC, fields, parameters, content]));
  }
}
