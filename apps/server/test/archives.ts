import { buffer } from 'node:stream/consumers';
import { Readable } from 'node:stream';
import { Checksum } from '../src/backup/checksum.js';
import { END_OF_ARCHIVE, packEntry, unpack } from '../src/backup/tar-stream.js';

/** An archive's files by path, without its checksum. */
export async function filesOf(archive) {
  const files = {};
  for await (const { path, content } of unpack(Readable.from([archive]))) files[path] = await buffer(content);
  delete files['checksum.json'];
  return files;
}

/** An archive of any files, with the right checksum, as someone who means harm would make it. */
export async function archiveOf(files) {
  const checksum = new Checksum();
  const entry = (path, value) => {
    const content = Buffer.isBuffer(value) ? value : Buffer.from(JSON.stringify(value));
    return { path, bytes: content.length, content: [content] };
  };
  const parts = [];
  for (const [path, value] of Object.entries(files)) {
    parts.push(await buffer(packEntry(checksum.through(entry(path, value)))));
  }
  parts.push(await buffer(packEntry(entry('checksum.json', { sha256: checksum.digest() }))));
  return Buffer.concat([...parts, END_OF_ARCHIVE]);
}

/** The files, with `change` applied to each row of a table. It gets the row as an object, and answers new values. */
export function withRows(files, table, change) {
  const { columns } = JSON.parse(files['manifest.json']).tables.find(({ name }) => name === table);
  const path = `tables/${table}/1.json`;
  const rows = JSON.parse(files[path]).map((values) => {
    const row = Object.fromEntries(columns.map((column, index) => [column, values[index]]));
    return Object.values({ ...row, ...change(row) });
  });
  return { ...files, [path]: Buffer.from(JSON.stringify(rows)) };
}
