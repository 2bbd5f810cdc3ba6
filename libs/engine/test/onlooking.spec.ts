import sharp from 'sharp';
import { startRig } from './rig.js';

let rig;
beforeAll(async () => {
  rig = await startRig({ stream: false });
  await rig.say('open_app', { app: 'Trailhead' });
});
afterAll(() => rig.close());

it('shows a phone that has no stream, turned as its screen is', async () => {
  const picture = async () => sharp(await rig.engine.nextFrame()).metadata();
  expect(await picture()).toMatchObject({ format: 'jpeg', width: 480 });
  await rig.say('rotate', { to: 'landscape_left' });
  expect(await picture()).toMatchObject({ format: 'jpeg', height: 480 });
  await rig.say('rotate', { to: 'portrait' });
});

it("gives targets that work, and leaves the agent's next answer its news", async () => {
  const targetOf = async (id) => (await rig.engine.inspect()).elements.find((element) => element.id === id)?.target;
  await rig.say('tap', { target: await targetOf('create-account'), look: false });
  expect(await targetOf('email')).toEqual({ id: 'email' });
  expect(await rig.say('wait', { seconds: 0 })).toContain('Email');
});
