import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { MCP_CLIENTS } from './support/mcp-clients.js';
import { freshServices } from './support/services.js';
import { BIN, Shell } from './support/shell.js';

const PASSWORD = 'correct horse battery';
const CLIENT = { client_id: 'tapyard', client_secret: 'a secret for this test' };
const ACCOUNTS = {
  stranger: { email: 'stranger@example.com', email_verified: true, name: 'A Stranger' },
  invited: { email: 'Invited@example.com', email_verified: true },
  impostor: { email: 'root@example.com', email_verified: false },
};

const SERVICES = ['DATABASE', 'REDIS', 'S3'].map((service) => process.env[`TAPYARD_TEST_${service}_URL`]);
const withCopies = SERVICES.every(Boolean) ? test : test.skip;

/** The server's computer, and a person's. */
const [machine, laptop] = [new Shell(), new Shell()];
const identityProvider = createServer();
let env, server, url, firstLink;

beforeAll(async () => {
  await once(identityProvider.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${identityProvider.address().port}`;
  const oidc = { TAPYARD_OIDC_CLIENT_ID: CLIENT.client_id, TAPYARD_OIDC_CLIENT_SECRET: CLIENT.client_secret };
  env = { ...(await freshServices()), ...oidc, TAPYARD_OIDC_ISSUER: issuer };
  server = machine.start(['server', '--port', '0'], env);
  [firstLink, url] = await server.printed(/(http:\S+)\/sign-in#link=\w+(?=\n)/);

  // It remarks on each default that a real provider would change.
  for (const level of ['warn', 'info']) jest.spyOn(console, level).mockImplementation(() => {});
  const { default: Provider } = await import('oidc-provider');
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${url}/api/v1/sign-in/oidc/callback`] }],
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    pkce: { required: () => true },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...ACCOUNTS[sub] }) }),
  });
  identityProvider.on('request', provider.callback());
});
afterAll(async () => {
  identityProvider.close().closeAllConnections();
  await Promise.all([machine.close(), laptop.close()]);
});

/** Keeps cookies, follows redirects, and fills the provider's forms in. */
class Browser {
  cookies = new Map();

  async open(address, form?) {
    const headers = { cookie: [...this.cookies].map((pair) => pair.join('=')).join('; '), connection: 'close' };
    const posting = form && { method: 'POST', body: new URLSearchParams(form) };
    const response = await fetch(address, { redirect: 'manual', headers, ...posting });
    for (const cookie of response.headers.getSetCookie()) this.cookies.set(...cookie.match(/^(.*?)=([^;]*)/).slice(1));
    const location = response.headers.get('location');
    return { next: location && new URL(location, address).href, text: await response.text() };
  }

  /** Answers the address to which the provider sends it back. */
  async atProvider(start, login) {
    let address = start;
    while (!address.includes('/oidc/callback?')) {
      const page = await this.open(address);
      const prompt = /name="prompt" value="(\w+)"/.exec(page.text)?.[1];
      address = page.next ?? (await this.open(address, { prompt, login, password: 'any' })).next;
    }
    return address;
  }

  async signIn(login, query = '') {
    return (await this.open(await this.atProvider(`${url}/api/v1/sign-in/oidc${query}`, login))).next;
  }

  async me() {
    return JSON.parse((await this.open(`${url}/api/v1/me`)).text);
  }
}

async function ok(running) {
  const { code, stdout, stderr } = await running;
  if (code !== 0) throw new Error(`Exit ${code}: ${stdout}${stderr}`);
  return stdout;
}
const json = async (shell, ...args) => JSON.parse(await ok(shell.run([...args, '--json'])));

function withInput(input, ...args) {
  const words = [process.execPath, BIN, ...args].map((word) => `'${word}'`);
  return laptop.paste(`${words.join(' ')} < ${laptop.write('input', input)}`);
}

test('the printed link makes the first admin, whose commands then use the sign-in', async () => {
  await ok(withInput(`\ufeff${PASSWORD}\r\n`, 'login', firstLink, '--username', 'root@example.com'));
  const file = join(laptop.folder, '.tapyard/login.json');
  expect(statSync(file).mode & 0o777).toBe(0o600);

  await ok(laptop.run(['projects', 'add', 'shop']));
  await ok(laptop.run(['projects', 'use', 'shop']));
  await ok(laptop.run(['users', 'add', 'invited@example.com', '--role', 'viewer']));
  const token = (await ok(laptop.run(['tokens', 'add', 'nightly', '--kind', 'ci', '--project', 'default']))).trim();
  const asCi = await ok(laptop.run(['whoami'], { TAPYARD_URL: url, TAPYARD_TOKEN: token }));
  expect(asCi).toBe(`ci:nightly at ${url}\nProject default: view, use\n`);

  const kept = JSON.parse(readFileSync(file, 'utf8'));
  const me = (token) => fetch(`${url}/api/v1/me`, { headers: { authorization: `Bearer ${token}` } });
  await ok(laptop.run(['logout']));
  expect([(await me(kept.token)).status, (await me(kept.agentToken)).status]).toEqual([401, 401]);
});

test("an agent's bridge gets a token of its own, and not the sign-in", async () => {
  await ok(withInput(PASSWORD, 'login', url, '--username', 'root@example.com'));
  const shown = [];
  const farm = createServer((request, response) => {
    shown.push(request.headers.authorization);
    response.writeHead(500).end();
  });
  await once(farm.listen(0, '127.0.0.1'), 'listening');
  const kept = JSON.parse(readFileSync(join(laptop.folder, '.tapyard/login.json'), 'utf8'));
  laptop.write('.tapyard/login.json', { ...kept, url: `http://127.0.0.1:${farm.address().port}` });

  const agent = await MCP_CLIENTS[0].overStdio({ command: process.execPath, args: [BIN, 'mcp'], env: laptop.env });
  await agent.call('look').finally(agent.close);
  laptop.write('.tapyard/login.json', kept);
  farm.close().closeAllConnections();
  expect(new Set(shown)).toEqual(new Set([`Bearer ${kept.agentToken}`]));
});

describe('OIDC', () => {
  test('an unknown user gets in with no rights, and an unverified address claims no account', async () => {
    const [stranger, impostor] = [new Browser(), new Browser()];
    expect(await stranger.signIn('stranger', '?next=/runs')).toBe(`${url}/runs`);
    const nothing = { rights: ['account'], projects: [] };
    expect(await stranger.me()).toMatchObject({ name: 'A Stranger', user: { methods: ['oidc'] }, ...nothing });
    await impostor.signIn('impostor');
    expect(await impostor.me()).toMatchObject({ user: { username: expect.stringMatching(/^oidc-/) }, ...nothing });

    await ok(laptop.run(['users', 'disable', 'stranger@example.com']));
    expect(await stranger.signIn('stranger')).toBe(`${url}/sign-in#error=disabled`);
  });

  test('a callback counts only in the browser that started it, and leads to no other site', async () => {
    const [starter, victim] = [new Browser(), new Browser()];
    const callback = await starter.atProvider(`${url}/api/v1/sign-in/oidc`, 'impostor');
    await victim.open(`${url}/api/v1/sign-in/oidc`);
    expect((await victim.open(callback)).next).toBe(`${url}/sign-in#error=expired`);
    expect(await victim.me()).toHaveProperty('error');
    expect((await victim.open(`${url}/api/v1/sign-in/oidc?next=//other.example`)).text).toContain('bad_params');
  });

  withCopies('another copy finishes what this one started', async () => {
    const data = join(machine.folder, 'second');
    const second = machine.start(['server', '--port', '0', '--data', data, '--public-url', url], env);
    await second.printed(/tapyard admin recover/);
    const otherUrl = readFileSync(join(data, 'server/local-url'), 'utf8');
    const browser = new Browser();
    const callback = await browser.atProvider(`${url}/api/v1/sign-in/oidc`, 'impostor');
    // Behind one address, the copies would see one Host header and so one name for each cookie.
    const [port, otherPort] = [url, otherUrl].map((address) => new URL(address).port);
    browser.cookies.set(`tapyard-oidc-${otherPort}`, browser.cookies.get(`tapyard-oidc-${port}`));
    expect((await browser.open(callback.replace(url, otherUrl))).next).toBe(`${otherUrl}/`);
    await second.signalGroup();
  });

  test('`tapyard login` signs an invited user in through the browser', async () => {
    const login = laptop.start(['login', url, '--no-open']);
    const [start] = await login.printed(/http:\S+challenge=\w{64}/);
    const browser = new Browser();
    const { next } = await browser.open(await browser.atProvider(start, 'invited'));
    const stolen = JSON.stringify({ code: new URL(next).searchParams.get('code') });
    expect((await fetch(`${url}/api/v1/sign-in/link`, { method: 'POST', body: stolen })).status).toBe(401);
    expect((await browser.open(next)).text).toContain('You are signed in');
    await ok(login.ended);
    expect(await json(laptop, 'whoami')).toMatchObject({ project: 'shop', rights: ['view', 'account'] });
  });
});

test('`tapyard admin recover` restores an admin, whether the server runs or not', async () => {
  const restored = { isAdmin: true, state: 'active' };
  const running = await json(machine, 'admin', 'recover', 'stranger@example.com');
  expect(running.user).toMatchObject(restored);
  await ok(withInput(PASSWORD, 'login', running.link.url));
  await ok(laptop.run(['users', 'disable', 'root@example.com']));

  await server.signalGroup('SIGKILL');
  const stopped = JSON.parse(await ok(machine.run(['admin', 'recover', 'root@example.com', '--json'], env)));
  expect(stopped.user).toMatchObject(restored);
  const again = machine.start(['server', '--port', '0'], env);
  const [, newUrl] = await again.printed(/ready at (\S+)[^]*tapyard admin recover/);
  expect(again.stdout).not.toContain('link=');
  await ok(withInput(PASSWORD, 'login', stopped.link.url.replace(url, newUrl)));
  expect((await json(laptop, 'whoami')).rights).toContain('operate');
});
