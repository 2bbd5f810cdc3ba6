import { Teardown } from '#lifecycle';
import { freshServices } from '../../../test/support/services.js';
import { Pipeline } from '../src/infrastructure/database/pipeline.js';
import { openPool } from '../src/infrastructure/database/pool.js';

const onPostgres = process.env.TAPYARD_TEST_DATABASE_URL ? describe : describe.skip;

onPostgres("the connection that holds the board's lock", () => {
  const teardown = new Teardown();
  let url, pipeline;

  const copy = (stalledMs) => new Pipeline(openPool(url, teardown, stalledMs), teardown);
  const stored = () => pipeline.withBoardLock((tx) => tx.$queryRaw`SELECT at FROM times`);

  beforeAll(async () => {
    url = new URL((await freshServices()).DATABASE_URL);
    pipeline = copy();
    await pipeline.withBoardLock((tx) => tx.$queryRaw`CREATE TABLE times (at timestamp PRIMARY KEY)`);
  });
  afterAll(() => teardown.run());

  test('commits nothing behind a statement that fails, and then goes on', async () => {
    const at = new Date('2030-06-01T12:00:00.123Z');
    const insert = (tx) => tx.$queryRaw`INSERT INTO times VALUES (${at})`;
    const twice = pipeline.withBoardLock((tx) => Promise.all([insert(tx), insert(tx), tx.commit()]));
    await expect(twice).rejects.toMatchObject({ code: '23505' });
    expect(await stored()).toEqual([]);
    await pipeline.withBoardLock(insert);
    expect((await stored()).map((row) => row.at.getTime())).toEqual([at.getTime()]);
  });

  test('is taken from a copy that has frozen', async () => {
    const before = await stored();
    const frozen = copy(1000).withBoardLock(async (tx) => {
      await tx.$queryRaw`INSERT INTO times VALUES (now())`;
      // The other copy has to wait for this one's lock.
      expect(await stored()).toEqual(before);
    });
    await expect(frozen).rejects.toThrow(/not queryable|idle-in-transaction|Connection terminated|EPIPE|ECONNRESET/);
  });
});
