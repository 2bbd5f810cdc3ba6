import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readSuite } from '../src/replay/script-files.js';

const root = mkdtempSync(join(tmpdir(), 'tapyard-suites-'));
afterAll(() => rmSync(root, { recursive: true }));

function folderOf(files) {
  const folder = mkdtempSync(join(root, 'suite-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
const flow = (header = '', commands = '- back') => `appId: a.b\n${header}\n---\n${commands}`;
const namesIn = ({ scripts, problems }) => (problems.length > 0 ? problems : scripts.map(({ name }) => name));

test('a folder is its top level, without the data that lies there, and a glob goes deeper', () => {
  const script = '{"steps": [{"tool": "back"}]}';
  const folder = folderOf({
    'b.yml': flow(),
    'a.json': script,
    'data.json': '[]',
    'ci.yaml': 'flows: "*"',
    'in/c.yaml': flow(),
  });
  expect(namesIn(readSuite([folder]))).toEqual(['a', 'b']);
  expect(namesIn(readSuite([folder, join(folder, '**/*.y*ml')]))).toEqual(['a', 'b', 'c']);
  expect(namesIn(readSuite([join(folder, '*.txt')]))).toEqual([expect.stringContaining('No script matches')]);
});

test("a folder's config.yaml chooses and orders its flows, and one that is left out stops nothing", () => {
  const folder = folderOf({
    'config.yaml':
      'flows: ["**", "!shared/**"]\nexcludeTags: ai\nexecutionOrder: {continueOnFailure: false, flowsOrder: [Last, b]}',
    'a.yaml': flow('tags: [slow]'),
    'in/b.yaml': flow(),
    'z.yaml': flow('name: Last'),
    'shared/c.yaml': flow(),
    'ai.yaml': flow('tags: [ai]', '- assertWithAI: fine'),
  });
  expect(readSuite([folder])).toMatchObject({ inOrder: 2, continueOnFailure: false });
  expect(namesIn(readSuite([folder]))).toEqual(['Last', 'b', 'a']);
  expect(namesIn(readSuite([folder], { includeTags: ['slow'] }))).toEqual(['a']);
});

test('an order that names no flow is a problem', () => {
  const folder = folderOf({ 'config.yml': 'executionOrder:\n  flowsOrder: [b]', 'a.yaml': flow() });
  expect(namesIn(readSuite([folder]))).toEqual([
    expect.stringContaining('config.yml:2: flowsOrder: No flow is called "b"'),
  ]);
});

test('a flow takes along its pictures, and only the MAESTRO_ variables that it names and is not given', () => {
  Object.assign(process.env, { MAESTRO_USER: 'ada', MAESTRO_PIN: '1234', MAESTRO_CLOUD_API_KEY: 'key' });
  const commands = '- addMedia: [me.png]\n- inputText: ${MAESTRO_USER}${MAESTRO_PIN}${MAESTRO_FILENAME}';
  const folder = folderOf({ 'a.yaml': flow('', commands), 'me.png': 'picture' });
  const { scripts, media } = readSuite([folder], { variables: { MAESTRO_PIN: '1234' } });
  expect(scripts[0].environment).toEqual({ MAESTRO_USER: 'ada', MAESTRO_FILENAME: 'a' });
  expect(media).toEqual([{ name: scripts[0].steps[0].args.files[0], file: join(folder, 'me.png') }]);
});
