import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { ROOT } from '../../../test/support/shell.js';

/** Each of these looks for phones as a host does, and so starts this computer's adb server if none answers. */
const LOOKS = /discoverAndroid\(|discover: true|(run|start)\(\[\s*'(doctor|up|host)'(?![^\]]*--no-discover)/;

/** What keeps each such file from the real adb. Any other file must add `--no-discover`, or come with its own entry. */
const GUARDS = {
  'apps/cli/test/doctor.spec.ts': ['apps/cli/test/setup-bench.ts', /PATH: nothing,[^}]*ADB_SERVER_SOCKET/],
  'libs/drivers/test/android-discovery.spec.ts': [undefined, /env: \{ TAPYARD_ADB_NO_START: '1'/],
  'test/plugging-in.spec.ts': [undefined, /ADB_SERVER_SOCKET[^]*PATH: farm\.shell\.folder/],
  'test/support/farm.ts': [undefined, /discover = false[^]*--no-discover/],
};

const read = (file) => readFileSync(join(ROOT, file), 'utf8');

function testFiles() {
  const parts = ['apps', 'libs'].flatMap((kind) => readdirSync(join(ROOT, kind)).map((name) => `${kind}/${name}`));
  const folders = ['test', ...parts.map((part) => `${part}/test`)].filter((folder) => existsSync(join(ROOT, folder)));
  return folders
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`))
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /\.[jt]s$/.test(file) && !file.endsWith('android-stray-adb.spec.ts'));
}

it("leaves no spec a way to start this computer's adb server", () => {
  const looking = testFiles().filter((file) => LOOKS.test(read(file)));
  const unguarded = looking.filter((file) => {
    const [where = file, guard] = GUARDS[file] ?? [];
    return !guard?.test(read(where));
  });
  expect(looking).toContain('libs/drivers/test/android-discovery.spec.ts');
  expect(unguarded).toEqual([]);
});
