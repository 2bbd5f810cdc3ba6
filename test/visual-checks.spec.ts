import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { BUILDS } from './support/builds.js';
import { Farm, SAMPLE_APP } from './support/farm.js';
import { until } from './support/shell.js';

const farm = new Farm();
const at = (path) => join(farm.shell.folder, path);
const replay = (...args) => farm.run('replay', ...args, '--platform', 'ios');
const WELCOME = [{ tool: 'compare_screen', name: 'Start' }];
const FORM = [{ tool: 'tap', id: 'create-account', expect: { id: 'email', matches: 'Start', timeout: 3 } }];
const PICTURE = 'look.references/virtualiphone1-1/Start.png';

/** A checkout of its own, with the script at the same path as in every other. */
function checkout(name, steps, from) {
  if (from) cpSync(at(from), at(name), { recursive: true });
  mkdirSync(at(`${name}/.git`), { recursive: true });
  return farm.shell.write(`${name}/look.json`, { app: SAMPLE_APP, steps });
}

async function lastCheck() {
  const [{ id: runId }] = await farm.client.runs.list();
  const { attemptId, step, comparison } = (await farm.client.references.ofRun(runId)).at(-1);
  return { runId, attemptId, step, comparison };
}

// The tests follow one project's history, each from where the last left it.
beforeAll(() => farm.start());
afterAll(() => farm.close());

test('a missing reference fails its step, as a dry run foretells, and an update writes both copies', async () => {
  const file = checkout('main', WELCOME);
  expect((await replay(file, '--dry-run')).stderr).toContain('no reference "Start" for virtualiphone1-1');
  const missing = await replay(file);
  expect([missing.code, missing.stdout]).toEqual([1, expect.stringContaining('replay with --update-references')]);
  expect([await farm.client.references.list(), readdirSync(at('main/look.diff/virtualiphone1-1'))]).toEqual([
    [],
    ['Start@actual.png'],
  ]);

  expect(await farm.run('replay', file, '--update-references', '--platform', 'ios,android')).toMatchObject({ code: 0 });
  const [android, iphone] = await farm.client.references.list();
  expect([android.variant, iphone]).toMatchObject(['virtual-android', { script: 'look.json', width: 1179 }]);
  expect(readFileSync(at(`main/${PICTURE}`)).equals(await farm.client.references.picture(iphone.id))).toBe(true);
  expect(existsSync(at('main/look.diff'))).toBe(false);
  expect((await replay(file, '--dry-run', '--language', 'de')).stderr).toContain('for virtualiphone1-1.de');
});

test("a branch's new look is shown, accepted and pulled, and changes no other checkout's verdict", async () => {
  const file = checkout('branch', FORM, 'main');
  const failed = await replay(file, '--report', 'report');
  expect([failed.code, failed.stdout]).toEqual([1, expect.stringMatching(/Differs from "Start".*See .*@difference/s)]);
  const check = await lastCheck();
  const difference = readFileSync(at('branch/look.diff/virtualiphone1-1/Start@difference.png'));
  expect(difference.equals(await farm.client.references.stepPicture(check, 'difference'))).toBe(true);
  expect(readFileSync(at('report/report.html'), 'utf8').includes(difference.toString('base64'))).toBe(true);

  const { id, sha256 } = await farm.client.references.accept(check);
  expect((await lastCheck()).comparison).toMatchObject({ source: 'checkout', accepted: { sha256 } });
  const entry = await until(async () =>
    (await farm.client.audit.list())
      .map((it) => JSON.stringify(it))
      .find((it) => it.includes(id) && /accept/i.test(it)),
  );
  expect(entry).not.toContain(sha256);
  expect((await farm.run('references', 'pull', check.runId, file)).stdout).toBe(`Wrote branch/${PICTURE}\n`);
  const withoutFolder = checkout('bare', FORM);
  expect(await replay(file, 'main/look.json', withoutFolder)).toMatchObject({ code: 0 });
  await expect(farm.client.references.accept(await lastCheck())).rejects.toMatchObject({ code: 'not_failed' });

  // Nothing of it was saved or accepted, so it goes on using the farm's references.
  expect((await farm.run('references', 'pull', (await lastCheck()).runId, withoutFolder)).code).toBe(0);
  expect(existsSync(at('bare/look.references'))).toBe(false);
});

test('scripts at one path in two repositories each keep their own pictures', async () => {
  const files = [checkout('one', WELCOME), checkout('two', FORM)];
  expect(await replay(...files, '--update-references')).toMatchObject({ code: 0 });
  const [one, two] = ['one', 'two'].map((name) => readFileSync(at(`${name}/${PICTURE}`)));
  expect(one.equals(two)).toBe(false);
  // Only the iPhone was updated, and the new folder must not hide the farm's other variant.
  expect(existsSync(at('one/look.references/virtual-android/Start.png'))).toBe(true);
});

test("Tapwright's 600 px reference works unchanged, and another script's of that name is not found", async () => {
  const file = farm.shell.write('old.json', { version: 1, app: SAMPLE_APP, steps: WELCOME });
  const other = farm.shell.write('other.json', { app: SAMPLE_APP, steps: WELCOME });
  mkdirSync(at('old.references'));
  await sharp(at(`main/${PICTURE}`))
    .resize({ width: 600, kernel: 'cubic' })
    .toFile(at('old.references/start.png'));
  const { attempts } = JSON.parse((await replay(file, other, '--json')).stdout);
  expect(attempts).toMatchObject([
    { state: 'passed' },
    { state: 'failed', reason: expect.stringContaining('no reference') },
  ]);
});

test('lint names what is wrong with references, and no picture is written through a link', async () => {
  const file = checkout('faulty', [...WELCOME, { tool: 'compare_screen', name: 'end' }], 'main');
  expect((await farm.run('lint', file)).stdout).toMatch(/look.json:\d+: .* has no picture "end"/);
  writeFileSync(at(`faulty/${PICTURE}`), 'version https://git-lfs.github.com/spec/v1\n');
  cpSync(at(file), at('faulty/look.yaml'));
  const refused = await replay(file);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/Rename one script.*git lfs pull/s)]);

  for (const path of ['faulty/look.yaml', 'faulty/look.references']) rmSync(at(path), { recursive: true });
  mkdirSync(at('elsewhere'));
  symlinkSync(at('elsewhere'), at('faulty/look.references'));
  const linked = await replay(file, '--update-references');
  expect([linked.code, linked.stderr, readdirSync(at('elsewhere'))]).toEqual([
    2,
    expect.stringContaining('is a link'),
    [],
  ]);
});

test("a dry run finds the references of a build's app", async () => {
  writeFileSync(at('notes.apk'), await BUILDS.android('com.example.notes', 'Notes'));
  const command = ['replay', farm.shell.write('built.json', { steps: WELCOME }), '--build', 'notes.apk'];
  expect(await farm.run(...command, '--update-references')).toMatchObject({ code: 0 });
  rmSync(at('built.references'), { recursive: true });
  expect(await farm.run(...command, '--dry-run')).toMatchObject({ code: 0, stderr: '' });
});

test('a picture that the farm lacks, or a run that performs no step, is no verdict on the app', async () => {
  const references = { script: 'lost', checkout: { start: '0'.repeat(64) } };
  const steps = [{ tool: 'compare_screen', args: { name: 'start' } }];
  const scripts = [{ name: 'lost', app: SAMPLE_APP, steps, references }];
  const { id } = await farm.client.runs.start({ scripts, device: { platform: 'ios' } });
  expect(await farm.run('runs', 'follow', id)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('reference picture'),
  });

  const idle = farm.shell.write('idle.json', {
    app: SAMPLE_APP,
    steps: [{ tool: 'back', if: { platform: 'android' } }],
  });
  expect(await replay(idle)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('Every one of its steps was skipped'),
  });
});

test('in a session the first call saves, later ones compare, and a secret is in no picture', async () => {
  const { id } = await farm.lease({ platform: 'ios' });
  const call = (tool, args) => farm.client.callTool(id, tool, args);
  await call('open_app', { app: SAMPLE_APP, fresh: true });
  await call('tap', { id: 'create-account' });
  const secure = { tool: 'type_text', target: { id: 'name' }, text: 'correct horse', secure: true };
  expect(await call('run', { steps: [secure] })).toMatchObject({ isError: false });
  expect((await call('compare_screen', { name: 'form' })).text).toMatch(/^Saved/);
  expect((await call('compare_screen', { name: 'FORM' })).text).toMatch(/^Matches/);

  const { frame } = (await call('look', {})).data.elements.find((element) => element.id === 'name');
  const [saved] = await farm.client.references.list({ script: '' });
  const [left, top, width, height] = [frame.x, frame.y, frame.width, frame.height].map((it) => Math.round(it * 3));
  const field = await sharp(await farm.client.references.picture(saved.id))
    .extract({ left, top, width, height })
    .raw()
    .toBuffer();
  expect(new Set(field).size).toBe(1);

  await call('type_text', { target: { id: 'email' }, text: 'ada@example.com' });
  const differs = await call('compare_screen', { name: 'form', threshold: 0 });
  expect(differs).toMatchObject({ data: { outcome: 'differs' }, pictures: [{ mimeType: 'image/png' }] });
  const ignoring = await call('compare_screen', { name: 'form', threshold: 0, ignore: [{ id: 'email' }] });
  expect(ignoring.data.percent).toBeLessThan(differs.data.percent);
  expect(await call('run', { steps: [{ tool: 'compare_screen', name: 'form', threshold: 0 }] })).toMatchObject({
    code: 'expect_failed',
    pictures: [{ mimeType: 'image/png' }],
  });
  const everything = [{ x: 0, y: 0, width: 393, height: 852 }];
  expect(await call('compare_screen', { name: 'form', ignore: everything })).toMatchObject({ code: 'bad_params' });
});
