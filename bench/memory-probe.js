// Preloaded into each process by builds.js. It notes the process's resident memory, as lines of "TIME BYTES".
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';

// The command's name, or that of a part of `tapyard up`.
const file = join(process.env.MEMORY_FOLDER, process.argv[2] ?? 'other');
if (isMainThread) setInterval(() => appendFileSync(file, `${Date.now()} ${process.memoryUsage.rss()}\n`), 20).unref();
