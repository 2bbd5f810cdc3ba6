import { DEFAULT_POLICY } from '#contract';
import { readPolicy } from '#script';

const read = (text, file = 'policy.json') => readPolicy(file, Buffer.from(text));

it("takes Tapwright's file as it is, however it was saved", () => {
  const written = {
    version: 1,
    confirm: ['Delete'],
    block: [],
    apps: { 'a.b': { confirm: [], block: ['Delete account'] } },
  };
  const expected = { policy: { ...DEFAULT_POLICY, ...written }, problems: [] };
  expect(read(JSON.stringify(written))).toEqual(expected);
  expect(read(`\ufeff${JSON.stringify(written, null, '\t').replaceAll('\n', '\r\n')}`)).toEqual(expected);
  expect(read('confirm: [Delete]\napps:\n  a.b: {confirm: [], block: [Delete account]}\n', 'p.yml')).toEqual(expected);
});

it('keeps the default words unless the file lists its own', () => {
  expect(read('{"block": ["Wipe"]}').policy.confirm).toContain('Sign out');
});

it.each([
  ['blocks: [Wipe]', 2, /Did you mean "block"/],
  ['block: Wipe', 2, /expected array/],
  ['block:\n  - Wipe\n  - " "', 4, /must hold a word/],
  ['tools:\n  - rule: block\n    tool: open_link', 4, /No rule can be about that/],
  ['tools:\n  - rule: block\n    tool: open_url\n    argument: link\n    equals: x', 5, /no such argument/],
  ['http: ["https://example.com/api"]', 2, /origin with no path/],
])('refuses %j, which would guard nothing', (text, line, message) => {
  expect(read(`version: 1\n${text}\n`, 'p.yaml')).toEqual({
    problems: [{ line, message: expect.stringMatching(message) }],
  });
});
