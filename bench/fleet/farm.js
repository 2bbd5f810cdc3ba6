// A server of its own, scripted hosts, and a client that is light enough to share the computer with them.
import { once } from 'node:events';
import pg from 'pg';
import { Pool } from 'undici';
import { closeHosts, phone, ScriptedHost } from '../../apps/server/test/support/scripted-host.js';
import { cleanUp, ServerProcess } from '../../apps/server/test/support/server.js';
import { freshServices } from '../../test/support/services.js';

const PHONES_PER_HOST = 20;

export function times(count, make) {
  return Array.from({ length: count }, (_, number) => make(number));
}

/** Does `work` for each item, `width` at a time. */
export async function inParallel(width, items, work) {
  const rest = items.values();
  await Promise.all(
    times(width, async () => {
      for (const item of rest) await work(item);
    }),
  );
}

export async function startFarm() {
  const env = await freshServices();
  const execArgv = ['--expose-gc', '--import', new URL('probe.js', import.meta.url).href];
  const server = await new ServerProcess({ env, execArgv }).start();
  const pool = new Pool(server.url, { headersTimeout: 0, connectTimeout: 120_000 });

  async function ask(method, path, body, token = server.token, more = {}) {
    const headers = { authorization: `Bearer ${token}`, ...more };
    const answer = await pool.request({ method, path: `/api/v1/${path}`, headers, body: JSON.stringify(body) });
    const json = await answer.body.json();
    if (answer.statusCode >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(json)}`);
    return json;
  }

  return {
    services: env.DATABASE_URL ? 'real services' : 'embedded services',
    ask,
    /** For setting up what would take minutes through the routes. */
    async sql(text, values) {
      if (!env.DATABASE_URL) throw new Error('This benchmark needs real services: see .ci/services.sh.');
      const client = new pg.Client(env.DATABASE_URL);
      await client.connect();
      return (await client.query(text, values).finally(() => client.end())).rows;
    },
    /** `cleanUp` is given a phone's id, and resolves when it is clean. */
    async addPhones(phones, cleanUp = () => {}) {
      for (let first = 0; first < phones.length; first += PHONES_PER_HOST) {
        const own = phones
          .slice(first, first + PHONES_PER_HOST)
          .map(({ id, platform = 'ios', model, osVersion }) => phone(id, { platform, model, osVersion }));
        const host = await ScriptedHost.join(server, `host-${first}`, own);
        host.onRelease = async ({ serial }) => {
          await cleanUp(own.find((device) => device.serial === serial).name);
          return { done: true };
        };
      }
    },
    /** Answers a token that may lease its phones. */
    async addProject(id, quota) {
      await ask('POST', 'projects', { id });
      await ask('PATCH', `quotas/${id}`, quota);
      return (await ask('POST', 'tokens', { name: 'bench', kind: 'ci' }, server.token, { 'tapyard-project': id }))
        .token;
    },
    async measure({ collect = false } = {}) {
      server.child.send({ collect });
      return (await once(server.child, 'message'))[0];
    },
    async close() {
      await pool.destroy();
      closeHosts();
      await cleanUp();
      if (server.log) throw new Error(`The server logged: ${server.log.slice(0, 2000)}`);
    },
  };
}
