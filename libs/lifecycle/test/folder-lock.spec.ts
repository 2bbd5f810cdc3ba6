import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, Shell } from '../../../test/support/shell.js';

const shell = new Shell();
afterAll(() => shell.close());

test("a killed holder's lock is taken over, and the next import still follows symlinks", async () => {
  mkdirSync(join(shell.folder, 'real'));
  symlinkSync('real', join(shell.folder, 'link'));
  shell.write('real/module.mjs', 'console.log(import.meta.url);');
  const holder = shell.write(
    'holder.mjs',
    `import { lockFolder, Teardown } from '${pathToFileURL(join(ROOT, 'dist/libs/lifecycle/src/index.js'))}';
     await lockFolder('data', 'farm', new Teardown());
     await import('./link/module.mjs');`,
  );
  for (let start = 0; start < 2; start++) {
    const running = shell.spawn(process.execPath, [holder]);
    expect((await running.printed(/\w+\/module\.mjs/))[0]).toBe('real/module.mjs');
    await running.signalGroup('SIGKILL');
  }
});
