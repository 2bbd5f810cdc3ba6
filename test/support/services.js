import { randomBytes } from 'node:crypto';
import pg from 'pg';

/**
 * The settings of a farm of its own on the real services that TAPYARD_TEST_* name (see .ci/services.sh).
 * Empty when they are unset, which makes the farm embedded.
 */
export async function freshServices() {
  const { TAPYARD_TEST_DATABASE_URL: postgres, TAPYARD_TEST_REDIS_URL: redis, TAPYARD_TEST_S3_URL: s3 } = process.env;
  const name = `tapyard${randomBytes(8).toString('hex')}`;
  const named = (server) => Object.assign(new URL(server), { pathname: name }).href;
  if (postgres) {
    const client = new pg.Client(postgres);
    await client.connect();
    await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
  }
  // Farms share Redis under prefixes of their own, and each creates its bucket.
  return {
    ...(postgres && { DATABASE_URL: named(postgres) }),
    ...(redis && { REDIS_URL: redis }),
    ...(s3 && { S3_URL: named(s3) }),
  };
}
