import { setTimeout as sleep } from 'node:timers/promises';
import { button, iosApp, read } from '../../screen/test/trees.js';
import { Scope } from '../src/scope.js';
import { Eyes } from '../src/seeing/eyes.js';

/** A phone whose reads are slow, and a stream that is live and whose times the test sets. */
function slowPhone() {
  const stream = { isLive: true, changedAt: performance.now() - 200, heardAt: performance.now() - 200 };
  const phone = { reads: 0, stream };
  const readScreen = () => sleep(60, read(iosApp(button(`Read ${++phone.reads}`, 100))));
  phone.eyes = new Eyes({ readScreen }, stream, new Scope(undefined));
  return phone;
}

it('a stream that is only late does not make a moving screen pass for still', async () => {
  const { from, until } = await slowPhone().eyes.observe();
  expect(until - from).toBe(0);
});

it('a tree is reused only after a later frame that is the same', async () => {
  const phone = slowPhone();
  const { eyes, stream } = phone;
  await eyes.observe();
  stream.next = async () => (stream.heardAt = performance.now());
  await eyes.observe();
  expect(phone.reads).toBe(1);

  stream.next = async () => undefined;
  await eyes.observe();
  expect(phone.reads).toBe(2);

  stream.next = async () => (stream.heardAt = stream.changedAt = performance.now());
  await eyes.observe();
  expect(phone.reads).toBe(3);
});

it('a change that shows only in the second frame after a call began is not missed', async () => {
  const phone = slowPhone();
  const { eyes, stream } = phone;
  await eyes.observe();
  let frames = 0;
  stream.next = async () => {
    stream.heardAt = performance.now();
    if (++frames === 2) stream.changedAt = stream.heardAt;
    return stream.heardAt;
  };
  await eyes.observe();
  expect(phone.reads).toBe(2);
});
