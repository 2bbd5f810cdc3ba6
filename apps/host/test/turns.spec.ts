import { Turns } from '../src/leases/turns.js';

it("a person's work goes ahead of what has not begun, and a failure holds nothing up", async () => {
  const turns = new Turns();
  const done = [];
  const note = (name) => async () => done.push(name);
  const later = [];
  const running = turns.take(async () => {
    later.push(turns.take(note('person 1'), 'first'), turns.take(note('person 2'), 'first'));
    throw new Error('It failed.');
  });
  later.push(turns.take(note('agent 1')), turns.take(note('agent 2')));
  await expect(running).rejects.toThrow('It failed.');
  await Promise.all(later);
  expect(done).toEqual(['person 1', 'person 2', 'agent 1', 'agent 2']);
});
