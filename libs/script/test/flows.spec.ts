import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { scriptSchema, ToolError } from '#contract';
import { checkScript, readScript } from '#script';
import { REFUSED_COMMANDS, SUPPORTED_COMMANDS } from '../src/maestro/commands.js';
import { Sandbox } from '../src/maestro/javascript/sandbox.js';
import { flow, play, readAmong } from './playing.js';

const captures = process.env.TAPYARD_CAPTURES;
const one = (commands, header) => ({ 'a.yaml': flow(commands, header) });
const failing = ({ tool }) => {
  if (tool === 'tapOn') throw new ToolError('not_found', 'No.');
};

describe('reading a flow', () => {
  (captures ? test : test.skip)('finds nothing wrong in real ones but the files that are not there', () => {
    const folder = join(captures, 'maestro');
    const files = readdirSync(folder).filter((name) => name.endsWith('.yaml'));
    const problems = files.flatMap((name) => readScript(name, readFileSync(join(folder, name))).problems);
    expect(files.length).toBeGreaterThan(20);
    expect(problems.filter(({ message }) => !/The file ".*" cannot be read/.test(message))).toEqual([]);
  });

  test('gives what the server takes, however the file was saved', async () => {
    const text = flow('- inputText: 007\n- inputText: 1.10\n- inputText: true\n- action: back\n', 'tags: [smoke]');
    for (const saved of [text, `\uFEFF---\n${text.replaceAll('\n', '\r\n')}...\n`]) {
      const script = scriptSchema.parse(JSON.parse(JSON.stringify(readAmong({ 'a.yml': saved }).script)));
      expect(script).toMatchObject({ name: 'a', app: 'com.example', tags: ['smoke'] });
      expect(checkScript(script)).toBeUndefined();
      expect((await play({ 'a.yml': saved })).typed).toEqual(['007', '1.10', 'true']);
    }
  });

  test.each([
    ['- tapon: Save', 4, 'Did you mean "tapOn"?'],
    ['- tapOn:\n    txet: Save', 5, 'Did you mean "text"?'],
    ['- tapOn: Save\n  optional: true', 5, 'Indent "optional" under tapOn'],
    ['- tapOn', 4, 'name an element'],
    ['- tapOn:\n    css: .a', 5, 'web pages'],
    ['- repeat:\n    commands: [back]', 4, 'would never end'],
    ['- repeat:\n    while:\n      true: ${true}\n    commands: [back]', 4, 'would never end'],
    ['- runFlow: a.yaml', 4, 'a.yaml > a.yaml'],
    ['- runScript: bad.js', 4, 'bad.js:2: Not valid JavaScript'],
    ['- inputText: ${faker.name().firstName()}', 4, 'faker is not supported'],
    ['- addMedia:\n    - clip.mp4', 5, 'not a JPEG, PNG or HEIC'],
  ])('refuses %j', (commands, line, message) => {
    const [problem] = readAmong({ ...one(commands), 'bad.js': '\nlet let' }).problems;
    expect(problem).toEqual({ line, message: expect.stringContaining(message) });
  });

  test('misses the variable that names its app before the run', () => {
    const { script } = readAmong({ 'a.yaml': 'appId: ${APP}\n---\n- launchApp' });
    expect(checkScript(script)).toContain('"APP" has no value');
    expect(checkScript(script, { variables: { APP: 'com.example' } })).toBeUndefined();
  });

  test('does what the manual says of each command', () => {
    const manual = readFileSync('docs/maestro.md', 'utf8').split('## Commands')[1].split('\n## ')[0];
    const rows = manual
      .split('\n')
      .filter((row) => row.startsWith('| `'))
      .map((row) => row.split('|').map((cell) => cell.trim()));
    const listed = rows.flatMap(([, names, state, note]) => names.match(/\w+/g).map((name) => ({ name, state, note })));
    const refused = listed.filter(({ state }) => state === 'Refused');
    const others = listed.filter(({ state }) => state !== 'Refused');
    expect(others.map(({ name }) => name).sort()).toEqual(SUPPORTED_COMMANDS.toSorted());
    expect(Object.fromEntries(refused.map(({ name, note }) => [name, note]))).toEqual(REFUSED_COMMANDS);
    for (const { name, note } of refused) expect(readAmong(one(`- ${name}`)).problems[0].message).toContain(note);
  });
});

describe('playing a flow', () => {
  test("scopes variables as Maestro does, where a header's win", async () => {
    const { typed } = await play(
      {
        ...one(
          '- runFlow:\n    file: b.yaml\n    env: {A: call, B: call}\n- inputText: ${A} ${B} ${C} \\${C}',
          'env: {A: header}',
        ),
        'b.yaml': flow('- inputText: ${A} ${B}', 'env:\n  A: inner\n  B: ${B || "default"}'),
      },
      { variables: { A: 'given', C: 'given' } },
    );
    expect(typed).toEqual(['inner call', 'header undefined given ${C}']);
  });

  test('keeps output, functions and the copied text from one evaluation to the next', async () => {
    const { typed, results } = await play({
      ...one(`- runScript: {file: a.js, env: {STEP: 2}}
- setClipboard: copied
- repeat:
    while: {true: '\${output.n < 5}'}
    commands:
      - evalScript: \${output.add()}
      - inputText: \${output.n + maestro.platform + maestro.copiedText}
- runScript: {file: a.js, when: {platform: Android}}
- pasteText`),
      'a.js': 'const step = Number(STEP); output.n = 0; output.add = () => (output.n += step); console.log({step});',
    });
    expect(typed).toEqual(['2ioscopied', '4ioscopied', '6ioscopied', 'copied']);
    expect(results[0].message).toContain('step');
  });

  test('retries at most three times, passes over what is optional, and cleans up after a failure', async () => {
    const commands =
      '- tapOn: {text: a, optional: true, label: Maybe}\n- retry: {maxRetries: 9, commands: [tapOn: b]}\n- back';
    const { results, statuses, failure } = await play(one(commands, 'onFlowComplete: [stopApp]'), { answer: failing });
    expect(statuses).toEqual(['skipped', 'skipped', 'skipped', 'skipped', 'failed', 'passed']);
    expect([results[0].title, failure.title, results[5].title]).toEqual([
      'Maybe',
      'tapOn "b"',
      'stopApp "com.example"',
    ]);
  });
});

describe("a flow's JavaScript", () => {
  const servers = [];
  afterAll(() => servers.forEach((server) => server.close()));

  async function serve(handle) {
    const server = createServer(handle).listen(0, '127.0.0.1');
    servers.push(server);
    await once(server, 'listening');
    return `http://127.0.0.1:${server.address().port}`;
  }

  async function evaluate(source, { httpOrigins = [], seconds } = {}) {
    const sandbox = new Sandbox({ platform: 'ios', httpOrigins, signal: new AbortController().signal }, seconds);
    return sandbox
      .evaluate({ source, variables: [] })
      .then(
        ({ value }) => value,
        ({ message }) => message,
      )
      .finally(() => sandbox.close());
  }

  test('has nothing of the host, and is stopped at its limits', async () => {
    expect(await evaluate('[typeof process, typeof require, typeof fetch] + ""')).toBe('undefined,undefined,undefined');
    expect(await evaluate('for (;;) try { for (;;); } catch {}', { seconds: 0.2 })).toContain('ran for over 0.2 s');
    expect(await evaluate('const all = []; for (;;) all.push(new Uint8Array(1e7))')).toContain('memory');
    expect(await evaluate('(function again() { again(); })()')).toContain('stack');
  });

  test('reaches only the origins that are allowed, redirects included', async () => {
    const heard = [];
    const other = await serve((request, response) => response.end(String(heard.push(request.headers.authorization))));
    const allowed = await serve((request, response) => {
      if (request.url === '/away') response.writeHead(302, { location: other }).end();
      else request.pipe(response.writeHead(201));
    });
    const post = `const { status, body } = http.post('${allowed}', { body: '{"a":1}' }); status + json(body).a`;
    const away = `http.get('${allowed}/away', { headers: { Authorization: 'key' } }).body`;
    expect(await evaluate(post)).toContain(`${allowed} is not allowed`);
    expect(await evaluate(post, { httpOrigins: [allowed] })).toBe('202');
    expect(await evaluate(away, { httpOrigins: [allowed] })).toContain(`${other} is not allowed`);
    expect(await evaluate(away, { httpOrigins: [allowed, other] })).toBe('1');
    expect(heard).toEqual([undefined]);
  });
});
