import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { unpackArchive } from '../src/setup/archive.js';
import { zipOf } from './setup-bench.js';

// That module finds package.json from its place in dist.
jest.unstable_mockModule('../src/installation.js', () => ({ pasteable: () => '' }));
const { findHostFolder } = await import('../src/setup/host-folder.js');

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'tapyard-folders-'));
  jest.replaceProperty(process, 'env', { TAPYARD_DATA: folder });
});
afterEach(() => {
  jest.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

test.each([
  ['a new computer', [], undefined, 'host'],
  ['a computer that joins another farm', ['host'], 'https://farm.example', `hosts/${encodeURIComponent(hostname())}`],
  ['a computer that has run only a named host', ['host/ios', 'hosts/lab'], undefined, 'hosts/lab'],
  ['a computer that has run both', ['host/host.json', 'hosts/lab'], undefined, 'host'],
  ["a host's own folder", ['host.json'], undefined, ''],
])("the host's folder is found on %s", (_case, present, url, expected) => {
  for (const name of present) mkdirSync(join(folder, name), { recursive: true });
  process.env.TAPYARD_URL = url;
  expect(findHostFolder({}).path).toBe(join(folder, expected));
});

const renamed = async (name) => {
  const stand = 'x'.repeat(name.length);
  return Buffer.from((await zipOf({ [stand]: '' })).toString('latin1').replaceAll(stand, name), 'latin1');
};
const claimingSize = async (size) => {
  const zip = await zipOf({ big: Buffer.alloc(100_000) });
  zip.writeUInt32LE(size, zip.indexOf('PK\x01\x02') + 24);
  return zip;
};

test.each([
  ['climbs out', () => renamed('../../escaped'), 'invalid relative path'],
  ['climbs out by backslashes', () => renamed('..\\..\\escaped'), 'invalid relative path'],
  ['has an absolute name', () => renamed(join(folder, 'escaped')), 'absolute path'],
  ['has a link', () => zipOf({ link: ['..', 0o120777] }), 'is a link'],
  ['is too large', () => claimingSize(2 ** 31), 'more than 1024 MB'],
  ['understates its size', () => claimingSize(10), 'too many bytes'],
  ['is none', () => 'text', 'cannot be unpacked'],
])('a zip that %s is refused, and the earlier copy stays', async (_case, make, message) => {
  const [file, target] = [join(folder, 'in.zip'), join(folder, 'target')];
  writeFileSync(file, await make());
  mkdirSync(join(target, 'earlier'), { recursive: true });
  await expect(unpackArchive({ file }, target, (unpacked) => unpacked)).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual(['in.zip', 'target']);
  expect(existsSync(join(target, 'earlier'))).toBe(true);
});
