import { startRig } from '../libs/engine/test/rig.js';
import { tally } from './traps/judge.js';
import { playTraps } from './traps/seeded-actions.js';

it('seeded actions across the traps give no wrong touch and no false success', async () => {
  const play = async (seed) => {
    const rig = await startRig({ stream: seed % 2 === 0 });
    try {
      return await playTraps({ phone: rig.phone, call: rig.call, seed, actions: 42 });
    } finally {
      await rig.close();
    }
  };
  const { wrongTouches, falseSuccesses, missed, doable } = tally((await Promise.all([1, 2, 3, 4].map(play))).flat());
  expect({ wrongTouches, falseSuccesses }).toEqual({ wrongTouches: [], falseSuccesses: [] });
  expect(doable).toBeGreaterThan(130);
  expect(missed.length).toBeLessThan(doable * 0.05);
});
