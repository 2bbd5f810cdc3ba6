import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { replaceFile, Teardown } from '#lifecycle';
import { Journal } from '../apps/host/src/journal/journal.js';
import { closeHosts, ScriptedHost } from '../apps/server/test/support/scripted-host.js';
import { cleanUp, ServerProcess } from '../apps/server/test/support/server.js';
import { openDatabase } from '../dist/apps/server/src/infrastructure/database/database.js';
import { EmbeddedPostgres } from '../dist/apps/server/src/infrastructure/database/embedded-postgres.js';
import { until } from './support/shell.js';

const disk = fs.mkdtempSync(join(tmpdir(), 'tapyard-disk-'));
const ballast = join(disk, 'ballast');
const mayMount = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=160m', 'tapyard', disk]).status === 0;
if (!mayMount) fs.rmdirSync(disk);

function fill(leftBytes = 0) {
  const { bavail, bsize } = fs.statfsSync(disk);
  try {
    fs.appendFileSync(ballast, Buffer.alloc(bavail * bsize - leftBytes));
  } catch (error) {
    // A running farm may have taken some of the room meanwhile, and the disk is then just as full.
    if (error.code !== 'ENOSPC') throw error;
  }
}
const makeRoom = () => fs.rmSync(ballast, { force: true });

/**
 * PostgreSQL stops when its log cannot grow, which it next has to after 16 MiB of writes. In this farm, a host that joins
 * by a certain name takes the log there at once.
 */
async function farmWithLogTrap() {
  const dataDir = fs.mkdtempSync(join(disk, 'farm-'));
  const teardown = new Teardown();
  const { pool } = await openDatabase(new EmbeddedPostgres(dataDir, teardown), console, teardown);
  await pool.query(`
    CREATE FUNCTION next_log() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_switch_wal();
      PERFORM pg_logical_emit_message(false, ''trap'', ''''); PERFORM pg_switch_wal(); RETURN NEW; END';
    CREATE TRIGGER trap BEFORE INSERT ON "Host" FOR EACH ROW WHEN (NEW.name = 'needs-more-log') EXECUTE FUNCTION next_log()`);
  await teardown.run();
  return dataDir;
}

(mayMount ? describe : describe.skip)('on a full disk (needs the right to mount a tmpfs)', () => {
  afterEach(makeRoom);
  afterAll(async () => {
    closeHosts();
    await cleanUp();
    spawnSync('umount', ['-l', disk]);
    fs.rmdirSync(disk);
  });

  test('a file that fits only in part keeps its old content', async () => {
    const file = join(disk, 'file');
    await replaceFile(file, 'old');
    fill(65_536);
    await expect(replaceFile(file, Buffer.alloc(200_000))).rejects.toMatchObject({ code: 'ENOSPC' });
    expect(fs.readFileSync(file, 'utf8')).toBe('old');
  });

  test("a host's journal takes on no attempt that it cannot note, and forgets none that it did", () => {
    const journal = Journal.open(disk);
    const taken = [];
    fill();
    expect(() => {
      for (let number = 0; number < 10_000; number++) {
        journal.beginAttempt(`attempt-${number}`, 'lease');
        taken.push(`attempt-${number}`);
      }
    }).toThrow(/no space left/);
    makeRoom();
    journal.beginAttempt('afterwards', 'lease');
    journal.close();

    const reopened = Journal.open(disk);
    reopened.close();
    const judged = reopened.unacknowledged.map(({ event }) => event.attemptId);
    expect([reopened.id, judged]).toEqual([journal.id, [...taken, 'afterwards']]);
  });

  test('a farm says so, keeps what it acknowledged, and goes on once there is room', async () => {
    const server = await new ServerProcess({ dataDir: await farmWithLogTrap() }).start();
    const host = await ScriptedHost.join(server, 'phone');
    const session = await server.lease('phone');
    await server.ok('PUT', 'uploads/app.apk', 'first');
    await server.call(session, 'look');
    const { leaseId } = host.commands[0];
    const isRefused = { status: 507, body: { error: { code: 'disk_full' } } };

    fill();
    expect(await server.request('PUT', 'uploads/app.apk', { body: 'second' })).toMatchObject(isRefused);
    expect(await host.upload(leaseId, 'a.jpg', Buffer.from('jpeg'))).toMatchObject(isRefused);
    expect((await server.request('GET', '/readyz')).body.error.message).toMatch(/No room in/);

    // Small rows fit into pages that the database already has, for a while.
    const runs = [];
    const script = { name: 'script', steps: [{ tool: 'back', args: {} }] };
    const submit = (scripts) => server.request('POST', 'runs', { body: { device: { id: 'phone' }, scripts } });
    const refusal = await until(async () => {
      const answer = await submit([script]);
      return answer.status >= 300 ? answer : void runs.push(answer.body);
    });
    expect(refusal).toMatchObject(isRefused);
    const joining = { body: { name: 'needs-more-log' }, token: server.hostToken };
    expect(await server.request('POST', 'hosts/join', joining)).toMatchObject(isRefused);
    expect(await server.request('GET', 'devices')).toMatchObject(isRefused);

    makeRoom();
    await until(async () => (await server.request('GET', '/readyz')).status === 200);
    const download = `host/leases/${leaseId}/uploads/app.apk/content`;
    expect(await server.ok('GET', download, undefined, { token: host.token })).toBe('first');
    await server.end(session);
    runs.push((await submit([script])).body);
    for (const run of runs) expect((await server.finished(run)).attempts[0].state).toBe('passed');
    expect(await server.stop()).toBe(0);
  });
});
