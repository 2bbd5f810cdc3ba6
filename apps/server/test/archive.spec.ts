import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { Header } from 'tar';
import { readArchive } from '../src/backup/read-archive.js';
import { archiveOf, filesOf } from './archives.js';

const MANIFEST = {
  tapyardBackup: 1,
  version: '0.1.0',
  createdAt: '2027-01-01T00:00:00.000Z',
  migrations: ['start'],
  tables: [{ name: 'Farm', columns: ['id', 'note'] }],
  sequences: [],
  vaultKeyId: null,
};
const FILES = {
  'manifest.json': MANIFEST,
  'tables/Farm/1.json': [['farm', null]],
  'objects/projects/default/references/empty': Buffer.alloc(0),
  [`objects/projects/default/references/${'größe '.repeat(30)}.png`]: Buffer.alloc(700, 'picture'),
};
const SEEDED = { seed: 5, numRuns: 150 };

const read = (...chunks) => readArchive(Readable.from(chunks));

test('an archive reads back the same, wherever its chunks are cut, and also gzipped', async () => {
  const archive = await archiveOf(FILES);
  expect(Object.keys(await filesOf(archive))).toEqual(Object.keys(FILES));
  for (const bytes of [archive, gzipSync(archive)]) {
    const property = fc.asyncProperty(fc.integer({ min: 1, max: bytes.length - 1 }), async (cut) => {
      expect(await read(bytes.subarray(0, cut), bytes.subarray(cut))).toMatchObject({ rows: 1, objects: 2 });
    });
    await fc.assert(property, SEEDED);
  }
});

test('an archive that is cut short anywhere before the end of its checksum is refused', async () => {
  const archive = await archiveOf(FILES);
  const property = fc.asyncProperty(fc.nat(archive.lastIndexOf('"}')), async (length) => {
    await expect(read(archive.subarray(0, length))).rejects.toThrow(/^The archive is damaged/);
  });
  await fc.assert(property, SEEDED);
});

test.each(['picture', '"farm"', '0.1.0', 'references/empty'])('a changed bit in %s is noticed', async (text) => {
  const archive = await archiveOf(FILES);
  archive[archive.indexOf(text) + 2] ^= 1;
  await expect(read(archive)).rejects.toThrow(/^The archive is damaged/);
});

test.each([
  'objects/projects/../../credentials.json',
  'objects/projects/a/..\\..\\b',
  'objects/projects/C:/b',
  'objects/projects//b',
  'objects/vault.key',
  '/objects/projects/a/b',
  'tables/pg_authid/1.json',
  'manifest.json/again',
])('an archive that holds %s is refused', async (path) => {
  await expect(read(await archiveOf({ ...FILES, [path]: [] }))).rejects.toThrow(/damaged.*it holds/);
});

test.each(['SymbolicLink', 'Link', 'FIFO'])('an archive that holds a %s is refused', async (type) => {
  const block = Buffer.alloc(512);
  const linkpath = type === 'FIFO' ? undefined : '../../credentials.json';
  new Header({ path: 'objects/projects/a/b', type, linkpath, size: 0 }).encode(block);
  const archive = await archiveOf(FILES);
  const reading = read(archive.subarray(0, 1024), block, archive.subarray(1024));
  await expect(reading).rejects.toThrow(/something other than files/);
});

test('a name that would be SQL, rows of another shape and a newer format are refused', async () => {
  const tables = [{ name: 'Farm"; DROP TABLE "Run', columns: ['id'] }];
  const refusals = [
    [{ 'manifest.json': { ...MANIFEST, tables } }, /manifest.json cannot be read/],
    [{ ...FILES, 'tables/Farm/1.json': [['farm']] }, /has other columns/],
    [{ 'manifest.json': { tapyardBackup: 2 } }, /format 2, which a newer Tapyard wrote/],
  ];
  for (const [files, message] of refusals) await expect(read(await archiveOf(files))).rejects.toThrow(message);
});
