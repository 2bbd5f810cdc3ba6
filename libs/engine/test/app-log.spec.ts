import { scriptSchema } from '#contract';
import { until } from '../../../test/support/shell.js';
import { useRig } from './rig.js';

const APP = 'dev.tapyard.trailhead';
const script = scriptSchema.parse({
  name: 'failing',
  app: APP,
  steps: [{ tool: 'wait', args: { seconds: 0.1 }, expect: { text: 'Nowhere', timeout: 0.1 } }],
});

describe.each(['usbmuxd', 'Android, resident server'])('through %s', (path) => {
  const rig = useRig({ path });

  test("a failed step carries its app's log lines, without secrets and without other apps' lines", async () => {
    const { phone, engine } = rig;
    const chatter = setInterval(() => {
      if (!phone.running(APP)) return;
      phone.device.write({ tag: 'Stranger', text: 'Not the app' });
      phone.device.write({ app: APP, tag: 'Auth', text: 'Signing in with open-sesame' });
      phone.device.write({ app: APP, tag: 'Net', level: 'error', text: 'HTTP 500' });
    }, 20);
    // An iPhone's log is followed beside the script, and may begin after a short one has ended.
    const steps = await until(async () => {
      const told = [];
      const call = { signal: new AbortController().signal, report() {} };
      await engine.replay(script, call, (step) => told.push(step), { secrets: { PASSWORD: 'open-sesame' } });
      return told.at(-1).log?.length > 2 && told;
    }).finally(() => clearInterval(chatter));

    expect(steps.map(({ status, log }) => [status, Boolean(log)])).toEqual([
      ['passed', false],
      ['failed', true],
    ]);
    expect(steps[1].log).toEqual(expect.arrayContaining(['[secret]', expect.stringMatching(/error.* HTTP 500$/i)]));
    expect(steps[1].log.join()).not.toMatch(/sesame|Not the app/);
  });
});
