import { readAccounts } from '#script';

const read = (file, text) => readAccounts(file, Buffer.from(text));
const tester = { username: 'ada', password: 'hunter2', apps: ['com.example.app'] };

it.each([
  ['a.json', `\ufeff${JSON.stringify({ version: 1, accounts: { tester, phone: { passcode: '0123' } } }, null, '\t')}`],
  ['a.yml', `accounts:\r\n  tester: ${JSON.stringify(tester)}\r\n  phone:\r\n    passcode: "0123"\r\n`],
])("reads Tapwright's accounts from %s", (file, text) => {
  expect(read(file, text)).toEqual({
    items: [
      { kind: 'account', name: 'tester', ...tester },
      { kind: 'passcode', name: 'phone', passcode: '0123' },
    ],
    problems: [],
  });
});

it.each([
  ['    pasword: hunter2', 'pasword'],
  ['    password: [hunter2]', 'quotes'],
  ['    password: *hunter2', 'quotes'],
  ['    password: "hunter2\\q"', 'quotes'],
  ['    apps: [Shop]\n    password: hunter2', "app's id"],
])('names the line of %j, and not the password', (line, advice) => {
  const { items, problems } = read('a.yaml', `accounts:\n  tester:\n${line}\n`);
  expect([items, problems]).toEqual([[], [{ line: 3, message: expect.stringContaining(advice) }]]);
  expect(problems[0].message).not.toContain('hunter2');
});
