import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { farmTools, listTool, MCP_INSTRUCTIONS, TOOLS, toolsOfSets } from '#contract';
import { until } from '../../../test/support/shell.js';
import { never, ScriptedHost } from './support/scripted-host.js';
import { sharedServer } from './support/shared-server.js';

const server = sharedServer();
let phones = 0;
const clients = [];

afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

describe.each([
  ['2026-07-28', Client, StreamableHTTPClientTransport],
  ['2025-11-25', OlderClient, OlderTransport],
])('a client of revision %s', (revision, ClientClass, Transport) => {
  async function connect(url, token) {
    const client = new ClientClass({ name: 'spec', version: '1' }, { versionNegotiation: { mode: 'auto' } });
    const transport = new Transport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } });
    await client.connect(transport);
    expect(transport.protocolVersion).toBe(revision);
    clients.push(client);
    const call = (name, args = {}, options = {}) =>
      client.callTool({ name, arguments: args }, ...(ClientClass === Client ? [options] : [undefined, options]));
    const text = async (...args) => (await call(...args)).content[0].text;
    return { client, call, text };
  }

  async function leased() {
    const id = `phone-${++phones}`;
    const host = await ScriptedHost.join(server, id);
    const session = await server.lease(id);
    return { id, host, session, ...(await connect(session.mcpUrl, session.token)) };
  }

  test('is given the tools, the instructions and the prompt', async () => {
    const { client, session } = await leased();
    expect((await client.listTools()).tools).toEqual(toolsOfSets().map(listTool));
    expect(client.getInstructions()).toBe(MCP_INSTRUCTIONS);
    const prompt = await client.getPrompt({ name: 'operator', arguments: { goal: 'Sign up' } });
    expect(prompt.messages[0].content.text).toMatch(/Goal: Sign up$/);
    await expect(client.getPrompt({ name: 'other' })).rejects.toMatchObject({ code: -32602 });

    const all = await connect(`${session.mcpUrl}?tools=all`, session.token);
    expect((await all.client.listTools()).tools).toHaveLength(TOOLS.length);
    await expect(connect(`${session.mcpUrl}?tools=qx`, session.token)).rejects.toThrow(/no tool set/);
  });

  test('gets text and pictures but no data, and reads the resources', async () => {
    const { id, host, client, call } = await leased();
    host.onCommand = async ({ leaseId, args }) => {
      const pictures = args.screenshot ? [{ name: 'a.jpg', mimeType: 'image/jpeg' }] : undefined;
      if (pictures) await host.upload(leaseId, 'a.jpg', Buffer.from('jpeg'));
      return { text: 'e1 button "Go"', isError: false, data: { elements: [] }, pictures };
    };
    const { content, structuredContent } = await call('look', { screenshot: true });
    expect(structuredContent).toBeUndefined();
    expect(content).toEqual([
      { type: 'text', text: 'e1 button "Go"' },
      { type: 'image', mimeType: 'image/jpeg', data: btoa('jpeg') },
    ]);
    expect((await call('tap', {})).isError).toBe(true);

    const { resources } = await client.listResources();
    const read = await Promise.all(resources.map(async ({ uri }) => (await client.readResource({ uri })).contents[0]));
    expect(read).toMatchObject([
      { text: 'e1 button "Go"' },
      { blob: btoa('jpeg') },
      { text: expect.stringContaining(`"id":"${id}"`) },
      { text: '{"items":[]}' },
    ]);
    await expect(client.readResource({ uri: 'tapyard://nothing' })).rejects.toThrow(/nothing/);
  });

  test("hears the host's progress", async () => {
    const { host, text } = await leased();
    const heard = [];
    host.onCommand = async ({ commandId }) => {
      host.socket.emit('progress', { commandId, progress: 1, total: 2, message: 'Step 1' });
      await until(() => heard.length > 0);
      return { text: 'Done.', isError: false };
    };
    expect(await text('wait', { seconds: 1 }, { onprogress: (progress) => heard.push(progress) })).toBe('Done.');
    expect(heard).toMatchObject([{ progress: 1, total: 2, message: 'Step 1' }]);
  });

  test.each([
    ['plain', {}],
    ['streamed', { onprogress() {} }],
  ])("cancels its own %s call, and not its twin's", async (_kind, options) => {
    const { host, session, call } = await leased();
    const twin = await connect(session.mcpUrl, session.token);
    let answerTwin;
    host.onCommand = ({ tool }) => (tool === 'look' ? new Promise((resolve) => (answerTwin = resolve)) : never());
    const twinsAnswer = twin.text('look');
    await until(() => answerTwin);
    const cancelling = new AbortController();
    const cancelled = call('wait', { seconds: 100 }, { ...options, signal: cancelling.signal });
    await until(() => host.commands.length === 2);

    cancelling.abort();
    await expect(cancelled).rejects.toThrow();
    await until(() => host.cancels.length > 0);
    answerTwin({ text: 'Still here.', isError: false });
    expect(await twinsAnswer).toBe('Still here.');
    expect(host.cancels).toEqual([host.commands[1].commandId]);
  });

  test("leases a phone itself at the farm's endpoint, told its place while it waits", async () => {
    const { id, host, session: ahead } = await leased();
    const { client, text } = await connect(`${server.url}/mcp`, server.token);
    const { tools } = await client.listTools();
    expect(tools.slice(0, 5).map(({ name }) => name)).toEqual(Object.keys(farmTools));
    expect(tools.find(({ name }) => name === 'tap').inputSchema.required).toEqual(['session', 'target']);
    expect(await text('devices')).toContain(`${id} "${id}" (ios, physical): leased`);
    expect(await text('start_session', { platform: 'android' })).toMatch(
      /^Error not_found: .*The nearest: phone-1 .*not android/,
    );

    const heard = [];
    const starting = text('start_session', { device: id }, { onprogress: ({ message }) => heard.push(message) });
    await until(() => heard.length > 0);
    expect(heard[0]).toBe(`Queued, number 1 in line. Waiting for a phone that is in use: ${id}.`);
    const [, name] = /Call start_session with name "(.+)"/.exec(await text('sessions'));
    await server.end(ahead);
    const [, session] = new RegExp(`^session (\\S+) is active on ${id} `).exec(await starting);
    expect(await text('start_session', { name })).toBe(await starting);

    expect([await text('look', { session }), await text('look', { session: name })]).toEqual(['did look', 'did look']);
    expect(host.commands.map(({ args }) => args)).toEqual([{}, {}]);
    expect(await text('look')).toMatch(/^Error bad_params: Give the session/);
    expect(await text('extend_session', { session, minutes: 30 })).toMatch(/at least 30 min/);
    await text('end_session', { session });
    expect(await text('look', { session })).toMatch(/^Error session_ended/);
  });
});
