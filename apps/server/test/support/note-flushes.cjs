// Preloaded into a server and its threads: notes the inode of every file that is flushed to disk.
const fs = process.getBuiltinModule('node:fs');
const { dataDir } = JSON.parse(process.argv[2] ?? '{}');
const notes = `${dataDir ?? process.getBuiltinModule('node:worker_threads').workerData}/flushes`;
const { fsyncSync } = fs;

fs.fsyncSync = (descriptor) => {
  fsyncSync(descriptor);
  fs.appendFileSync(notes, `${fs.fstatSync(descriptor).ino}\n`);
};
