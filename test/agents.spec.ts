import { existsSync } from 'node:fs';
import { Farm, SAMPLE_APP, SIGN_UP_TOUCHES } from './support/farm.js';
import { MCP_CLIENTS } from './support/mcp-clients.js';
import { BIN, until } from './support/shell.js';

const farm = new Farm();
const agents = [];
beforeAll(() => farm.start());
afterEach(async () => {
  await Promise.all(agents.splice(0).map((agent) => agent.close()));
  await farm.reset();
});
afterAll(() => farm.close());

async function kept(connecting) {
  agents.push(await connecting);
  return connecting;
}

function startBridge(sdk, ...options) {
  const { env, folder } = farm.shell;
  const args = [BIN, 'mcp', '--data', farm.data, '--platform', 'ios', ...options];
  return kept(sdk.overStdio({ command: process.execPath, args, env, cwd: folder }));
}

async function signUp(agent, session = {}) {
  async function call(tool, args) {
    const { isError, text } = await agent.call(tool, { ...args, ...session });
    if (isError) throw new Error(`${tool}: ${text}`);
    return text;
  }
  const [, ref] = /(e\d+) button "Create account"/i.exec(await call('open_app', { app: SAMPLE_APP, fresh: true }));
  await call('tap', { target: { ref } });
  await call('type_text', { target: { id: 'name' }, text: 'Zoë' });
  await call('type_text', { target: { id: 'email' }, text: 'zoe@example.com' });
  await call('type_text', { target: { id: 'password' }, text: 'correct-horse' });
  await call('tap', { target: { id: 'terms' } });
  expect(await call('tap', { target: { id: 'sign-up' } })).toContain('Welcome, Zoë');
  expect(await call('tap', { target: { id: 'tab-profile' } })).toContain('zoe@example.com');
  expect(await farm.phone.touchedIds()).toEqual(SIGN_UP_TOUCHES);
}

describe.each(MCP_CLIENTS)('$name', (sdk) => {
  test("leases a phone at the farm's endpoint and signs up", async () => {
    const agent = await kept(sdk.overHttp(`${farm.credentials.url}/mcp`, farm.credentials.token));
    const started = await agent.call('start_session', { platform: 'ios' });
    const [{ id: session }] = await farm.client.sessions();
    expect(started.text).toContain(session);
    await signUp(agent, { session });
    await agent.call('end_session', { session });
    expect(await farm.client.sessions()).toEqual([]);
  });

  test("signs up at a session's own endpoint", async () => {
    const { mcpUrl, token } = await farm.lease();
    await signUp(await kept(sdk.overHttp(mcpUrl, token)));
  });

  test('signs up through the bridge, which leases on first use and releases on exit', async () => {
    const agent = await startBridge(sdk);
    expect((await agent.client.listTools()).tools.map(({ name }) => name)).toContain('tap');
    expect((await agent.call('tap', { traget: 'x' })).text).toMatch(/^Error bad_params/);
    expect(await farm.client.sessions()).toEqual([]);
    await signUp(agent);
    const { contents } = await agent.client.readResource({ uri: 'tapyard://screen' });
    expect(contents[0].text).toContain('zoe@example.com');
    await agent.close();
    await until(async () => (await farm.client.sessions()).length === 0);
  });

  test("hears a run's progress through the bridge, and can cancel it", async () => {
    const agent = await startBridge(sdk);
    const steps = [
      { tool: 'open_app', app: SAMPLE_APP },
      { tool: 'wait', seconds: 100 },
      { tool: 'tap', id: 'create-account' },
    ];
    const cancel = new AbortController();
    await expect(
      agent.call('run', { steps }, { signal: cancel.signal, onprogress: () => cancel.abort() }),
    ).rejects.toThrow();
    expect(cancel.signal.aborted).toBe(true);
    expect((await agent.call('look')).text).toMatch(/Create account/i);
    expect(await farm.phone.touchedIds()).toEqual([]);
  });
});

describe('the bridge', () => {
  const [, sdk] = MCP_CLIENTS;

  test('lists its tools with no farm, and says how to get one', async () => {
    const agent = await startBridge(sdk, '--data', farm.shell.folder, '--tools', 'all');
    expect((await agent.client.listTools()).tools.map(({ name }) => name)).toContain('rotate');
    expect((await agent.client.getPrompt({ name: 'operator' })).messages).toHaveLength(1);
    expect((await agent.call('look')).text).toMatch(/^Error not_connected: No farm is running/);
  });

  test('shares no session with another, and tells its place in the queue', async () => {
    const [first, second] = await Promise.all([startBridge(sdk), startBridge(sdk)]);
    await Promise.all([first.call('look'), first.call('apps')]);
    const news = [];
    const looking = second.call('look', {}, { onprogress: ({ message }) => news.push(message) });
    expect(await until(() => news[0])).toMatch(/number 1 in the queue\. \w+/);
    expect((await farm.client.sessions()).map(({ state }) => state)).toEqual(['active', 'queued']);
    await first.close();
    expect(await looking).toMatchObject({ isError: false });
  });

  test('resumes its session, refs and all, after a crash', async () => {
    const crashing = await startBridge(sdk);
    const [, ref] = /(e\d+) button "Create account"/i.exec((await crashing.call('open_app', { app: SAMPLE_APP })).text);
    await new Promise((resolve) => {
      crashing.client.onclose = resolve;
      process.kill(crashing.transport.pid, 'SIGKILL');
    });
    await (await startBridge(sdk)).call('tap', { ref });
    expect(await farm.phone.touchedIds()).toEqual(['create-account']);
    expect(await farm.client.sessions()).toHaveLength(1);
  });

  test('leases anew after its session ended, but carries no touch over', async () => {
    const agent = await startBridge(sdk);
    const endSession = async () => farm.client.endSession((await farm.client.sessions())[0].id);
    await agent.call('look');
    await endSession();
    expect(await agent.call('open_app', { app: SAMPLE_APP })).toMatchObject({
      isError: false,
      text: expect.stringContaining('leased anew'),
    });
    await endSession();
    expect((await agent.call('tap', { x: '50%', y: '50%' })).text).toMatch(
      /^Error session_ended.*leases a phone anew/s,
    );
    expect(await agent.call('look')).toMatchObject({ isError: false });
    expect(await farm.phone.touchedIds()).toEqual([]);
  });

  test('keeps to --apps, and saves pictures to --screenshots', async () => {
    const agent = await startBridge(sdk, '--apps', SAMPLE_APP, '--screenshots', 'shots');
    expect((await agent.call('open_app', { app: 'com.apple.Preferences' })).text).toMatch(/^Error not_allowed/);
    const { content, text } = await agent.call('open_app', { app: SAMPLE_APP, screenshot: true });
    expect(content.map(({ type }) => type)).not.toContain('image');
    expect(existsSync(/^Picture: (.*shots.*\.jpg)$/m.exec(text)[1])).toBe(true);
  });
});
