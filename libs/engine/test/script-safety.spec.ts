import { policySchema } from '#contract';
import { readScript } from '#script';
import { useRig } from './rig.js';

const SECRET = 'Marmalade7431';
const CARD = '4111111111111111';
const BLOCKED = /not_allowed: blocked/;

function helpersFor(rig) {
  let revision = 0;
  async function replay(file, text, options?) {
    const { script, problems } = readScript(file, Buffer.from(text));
    expect(problems).toEqual([]);
    const steps = [];
    const call = { signal: new AbortController().signal, report() {} };
    return { ...(await rig.engine.replay(script, call, (step) => steps.push(step), options)), steps };
  }
  return {
    script: (script, options?) => replay('a.json', JSON.stringify(script), options),
    flow: (commands) => replay('a.yaml', `appId: dev.tapyard.trailhead\n---\n${commands}`),
    oversee: (policy) =>
      rig.engine.oversee({ policy: policySchema.parse(policy), policyRevision: ++revision, holdRevision: 0 }),
  };
}

const rig = useRig({ stream: false });
const { script, flow, oversee } = helpersFor(rig);

describe("a script's secrets", () => {
  const typing = (text) => ({ tool: 'type_text', id: 'password', text, secure: true });
  const looking = [{ tool: 'look' }, { tool: 'wait_for', text: SECRET }];

  /** As an app that remembers a username does. */
  beforeEach(async () => {
    await rig.open('trailhead://sign-up');
    await rig.say('type_text', { id: 'name', text: SECRET });
  });

  test.each([
    ['a secure step', { steps: [...looking, { sequence: [typing(SECRET)] }] }, {}],
    [
      "a secure step's variable",
      { version: 2, steps: [...looking, typing('${word}')] },
      { variables: { word: SECRET } },
    ],
    ['a secret variable', { version: 2, steps: looking }, { secrets: { word: SECRET } }],
  ])('are masked from its first step: %s', async (_way, written, options) => {
    const { verdict, steps } = await script(written, options);
    expect([verdict, steps[0].message]).toEqual(['passed', expect.stringContaining('"[secret]"')]);
    expect(JSON.stringify(steps)).not.toContain('Marmalade');
  });

  test('are masked in all that is told of a run, and are not captured piece by piece', async () => {
    const capture = { capture: { target: { id: 'name' }, as: 'piece', pattern: '^.{6}' } };
    const told = [];
    const tell = (news) => told.push(news);
    const steps = [...looking, capture, typing(SECRET)];
    const { text } = await rig.call('run', { steps }, { report: tell, onStep: tell });
    expect(text).toContain('piece is from "[secret]"');
    expect(told).toContainEqual({ title: 'type_text #password', status: 'passed', typed: SECRET.length });
    expect(JSON.stringify([text, told])).not.toContain('Marm');
  });

  test('stop raw only once one is typed', async () => {
    oversee({ raw: true });
    const raw = { tool: 'raw', path: '/status' };
    const { steps } = await script({ steps: [raw, typing(SECRET), raw] });
    expect(steps.map(({ status }) => status)).toEqual(['passed', 'passed', 'failed']);
    expect(steps[2]).toMatchObject({ title: 'raw GET "/status"', message: expect.stringMatching(BLOCKED) });
  });
});

test("an account's field is not logged with the length of its name", () => {
  expect(rig.engine.summarise({ tool: 'type_text', args: { text: '${account.password}' } }).typed).toBeUndefined();
});

test('a piece of a card number is not told, and a text beside one is', async () => {
  await rig.open('trailhead://sign-up');
  await rig.say('tap', { id: 'name' });
  await rig.engine.phone.driver.type(`Visa ${CARD}`, 'fast');
  const steps = ['\\d{7}', '\\w+'].map((pattern) => ({ capture: { target: { id: 'name' }, as: 'it', pattern } }));
  expect(await rig.say('run', { steps })).toContain('1. it is from "Visa [card]".\n2. it is "Visa".');
});

test("rules by tool hold for a flow's touches, and for an account's field", async () => {
  await rig.open('trailhead://sign-up');
  const tools = [{ tool: 'tap', contains: 'terms' }, { tool: 'long_press' }, { tool: 'swipe', equals: 'left' }];
  oversee({ tools: [...tools, { tool: 'type_secret' }].map((rule) => ({ rule: 'block', ...rule })) });
  const commands = [
    'tapOn: {id: terms}',
    'doubleTapOn: {id: terms}',
    'longPressOn: {id: name}',
    'swipe: {direction: LEFT}',
  ];
  for (const command of commands) expect((await flow(`- ${command}`)).reason).toMatch(BLOCKED);
  expect((await rig.call('type_text', { id: 'name', text: '${account.username}' })).text).toMatch(BLOCKED);
  expect(rig.phone.log.touches).toEqual([]);
  expect((await flow('- tapOn: {id: name}')).verdict).toBe('passed');
});

test("each of a flow's slow repeated taps needs its own approval", async () => {
  await rig.open('trailhead://sign-up');
  oversee({ confirm: ['terms'] });
  const answers = ['allowed', 'allowed', 'declined'];
  rig.workspace.askApproval = async () => ({ id: 'a', state: answers.shift() });
  expect((await flow('- tapOn: {id: terms, repeat: 3, delay: 400}')).reason).toContain('A person declined');
  expect([answers, rig.taps()]).toEqual([[], ['terms', 'terms']]);
});
