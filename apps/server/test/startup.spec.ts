import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PGlite } from '@electric-sql/pglite';
import { freshServices } from '../../../test/support/services.js';
import { until } from '../../../test/support/shell.js';
import { closeHosts, ScriptedHost } from './support/scripted-host.js';
import { cleanUp, scratchFolder, ServerProcess } from './support/server.js';

afterEach(closeHosts);
afterAll(cleanUp);

async function refusal(options) {
  const error = await new ServerProcess({ isCold: true, ...options }).start().catch((thrown) => thrown);
  expect(error.name).toBe('StartupError');
  expect(error.message).not.toMatch(/hunter2|\n/);
  return error.message;
}

describe('a start that cannot work says why', () => {
  // It holds a port, and hangs up on whoever connects.
  const deaf = createServer((socket) => socket.destroy());
  beforeAll(() => once(deaf.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void deaf.close());

  test.each([
    ['DATABASE_URL', 'mysql://me:hunter2@127.0.0.1:PORT/db', /^DATABASE_URL is not valid/],
    ['REDIS_URL', 'hunter2', /^REDIS_URL is not valid/],
    ['S3_URL', 'http://key:hunter2@127.0.0.1:PORT', /^S3_URL is not valid/],
    ['TAPYARD_IDLE_SECONDS', '15m', /^TAPYARD_IDLE_SECONDS is not valid/],
    ['TAPYARD_LOG_LEVEL', 'loud', /^TAPYARD_LOG_LEVEL is not valid/],
    ['DATABASE_URL', 'postgresql://me:hunter2@127.0.0.1:PORT/db', /^Cannot use PostgreSQL at .*DATABASE_URL/],
    ['REDIS_URL', 'redis://:hunter2@127.0.0.1:PORT', /^Cannot use Redis at .*REDIS_URL/],
    ['S3_URL', 'http://key:hunter2@127.0.0.1:PORT/bucket', /^Cannot use the bucket at .*S3_URL/],
  ])('%s=%s', async (name, value, message) => {
    expect(await refusal({ env: { [name]: value.replace('PORT', deaf.address().port) } })).toMatch(message);
  });

  test('a taken port', async () => {
    expect(await refusal({ port: deaf.address().port })).toMatch(/^Port \d+ is taken: .*--port/);
  });

  test('a data folder that cannot be made', async () => {
    const file = join(scratchFolder(), 'file');
    fs.writeFileSync(file, '');
    expect(await refusal({ dataDir: join(file, 'data') })).toMatch(/cannot be written.*--data/);
  });

  (process.env.TAPYARD_TEST_S3_URL ? test : test.skip)('a wrong password or a missing database', async () => {
    const env = await freshServices();
    for (const [name, url] of Object.entries(env)) {
      const wrong = Object.assign(new URL(url), { password: 'hunter2' }).href;
      expect(await refusal({ env: { ...env, [name]: wrong } })).toContain(`correct ${name}`);
    }
    expect(await refusal({ env: { DATABASE_URL: `${env.DATABASE_URL}x` } })).toMatch(/has no database .*create it/);
  });
});

describe('an embedded farm', () => {
  // Too long a path for a socket, with a space in it.
  const dataDir = join(scratchFolder(), 'a long name '.repeat(10));
  const execArgv = ['--require', fileURLToPath(new URL('support/note-flushes.cjs', import.meta.url))];
  const server = new ServerProcess({ dataDir, execArgv, isCold: true });
  const credentialsFile = join(dataDir, 'credentials.json');

  test('opens after a first start that was killed halfway', async () => {
    const starting = server.start().catch(() => {});
    await until(() => fs.existsSync(join(dataDir, 'database', 'PG_VERSION')));
    await server.kill();
    await starting;
    await server.start();
    expect(fs.statSync(credentialsFile).mode & 0o777).toBe(0o600);
  });

  test('keeps its folder to itself', async () => {
    expect(await refusal({ dataDir })).toMatch(/in use by a running farm/);
    expect(await refusal({ dataDir })).toMatch(/in use by a running farm/);
  });

  test('has flushed its write-ahead log by the time it answers', async () => {
    fs.writeFileSync(join(dataDir, 'flushes'), '');
    await server.ok('POST', 'hosts/join', { name: 'flushed' }, { token: server.hostToken });
    const flushed = fs.readFileSync(join(dataDir, 'flushes'), 'utf8').split('\n');
    const wal = join(dataDir, 'database', 'pg_wal');
    expect(fs.readdirSync(wal).some((name) => flushed.includes(String(fs.statSync(join(wal, name)).ino)))).toBe(true);
  });

  test('stores no token, and no secure text of an attempt that ended', async () => {
    const host = await ScriptedHost.join(server, 'stored');
    const steps = [{ tool: 'type_text', args: { text: 'hunter2' }, secure: true }];
    await server.finished(await server.ok('POST', 'runs', { scripts: [{ name: 'sign-in', steps }] }));
    const session = await server.lease('stored');
    expect(await server.stop()).toBe(0);

    const database = await PGlite.create(join(dataDir, 'database'));
    const { rows } = await database.query(`SELECT schema_to_xml(name, true, false, '')::text AS dump
      FROM unnest(ARRAY['public', 'bullmq']) AS name`);
    await database.close();
    const dump = JSON.stringify(rows);
    expect(dump).toContain('sign-in');
    for (const secret of ['hunter2', server.token, server.hostToken, host.token, session.token]) {
      expect(dump).not.toContain(secret);
    }
  });

  test('does not start with a route that has no rule', async () => {
    const execArgv = ['--import', new URL('support/drop-a-rule.js', import.meta.url).href];
    await expect(new ServerProcess({ dataDir, execArgv }).start()).rejects.toThrow(/getMetrics has no rule/);
  });

  test('makes new tokens when their file is lost, and revokes the old', async () => {
    const { token } = server;
    fs.rmSync(credentialsFile);
    await server.start();
    expect((await server.request('GET', 'devices', { token })).status).toBe(401);
    expect((await server.device('stored')).state).toBe('offline');
    expect(server.log).toBe('');
  });
});
