// The driver contract: what every platform must do. It needs only the Settings app, in any language, and changes no
// setting, so the same checks run on the virtual phones in CI and on a user's own.
import { Breach, demand, Inapplicable, type Seen, type SeenElement, type Subject } from './subject.js';

const SETTINGS_APPS = ['com.apple.Preferences', 'com.android.settings'];
const ROUNDS = 3;

export interface CheckResult {
  name: string;
  outcome: 'passed' | 'failed' | 'unsupported' | 'skipped';
  detail?: string;
}

type Check = (phone: Subject, settings: string) => Promise<void>;

/** What tells one page from another, whatever its clocks and counters say. */
function pageOf({ title, elements }: Seen): string {
  return JSON.stringify([title, elements.filter(({ ref }) => ref).map(({ role, texts }) => [role, texts[0]])]);
}

async function openAfresh(phone: Subject, app: string): Promise<Seen> {
  await phone.call('open_app', { app, fresh: true }, 'open_app, fresh');
  const seen = await phone.look();
  demand(seen.app.id === app, `${seen.app.id} is in front instead of ${app}.`);
  return seen;
}

/** The first page's rows only lead to other pages. Those at the top hold accounts and suggestions. */
function harmlessRow({ elements }: Seen): SeenElement {
  const widest = Math.max(...elements.map(({ frame }) => frame.width));
  const rows = elements.filter(
    ({ role, texts, frame }) => ['cell', 'button'].includes(role) && texts.length > 0 && frame.width > 0.7 * widest,
  );
  const row = rows.at(-2);
  if (!row) throw new Inapplicable('Settings shows no rows.');
  return row;
}

async function searchField(phone: Subject, app: string): Promise<SeenElement> {
  const isInput = ({ role }: SeenElement): boolean => role === 'input';
  const { elements } = await openAfresh(phone, app);
  const opener = elements.find(({ ref, id }) => ref && /search/i.test(id ?? ''));
  if (!elements.some(isInput) && opener) await phone.call('tap', { target: { ref: opener.ref } });
  const field = (await phone.look()).elements.find(isInput);
  if (!field) throw new Inapplicable('Settings shows no search field.');
  return field;
}

function typing(...texts: string[]): Check {
  return async (phone, app) => {
    const { ref } = await searchField(phone, app);
    for (const [index, text] of texts.entries()) {
      await phone.call('type_text', { text, ...(index === 0 && { target: { ref } }) }, 'type_text');
      const held = (await phone.look()).elements.find(({ role }) => role === 'input')?.value ?? '';
      // An emptied field may show its hint as its text.
      demand(
        text === '' ? !texts.some((typed) => typed && held.includes(typed)) : held === text,
        `The field holds ${JSON.stringify(held)} instead of ${JSON.stringify(text)}.`,
      );
    }
  };
}

const CHECKS: Record<string, Check> = {
  async 'tells its lock and screen size'(phone) {
    const { data } = await phone.call('device_status', {}, 'device_status');
    demand(data?.locked === false && data.size, 'It is locked, or gives no screen size.');
  },

  async 'opens an app and lists its controls'(phone, app) {
    const { elements } = await openAfresh(phone, app);
    demand(elements.filter(({ ref }) => ref).length >= 3, 'Fewer than three controls are listed.');
  },

  async 'takes a picture of the shape of its screen'(phone) {
    const size = (await phone.call('device_status')).data?.size as { width: number; height: number };
    for (let round = 0; round < ROUNDS; round++) {
      const { text, pictures } = await phone.call('look', { screenshot: true }, 'look with a picture');
      const [width, height] = (/Picture (\d+)×(\d+)/.exec(text) ?? []).slice(1).map(Number);
      demand(pictures?.length === 1 && width && height, 'No picture came.');
      demand(Math.abs(width / height / (size.width / size.height) - 1) < 0.03, `The picture is ${width}×${height} px.`);
    }
  },

  async 'taps a row, and goes back'(phone, app) {
    let first = await openAfresh(phone, app);
    for (let round = 0; round < ROUNDS; round++) {
      await phone.call('tap', { target: { ref: harmlessRow(first).ref } }, 'tap that opens a page');
      demand(pageOf(await phone.look()) !== pageOf(first), 'The tap opened no page.');
      await phone.call('back', {}, 'back');
      const again = await phone.look();
      demand(pageOf(again) === pageOf(first), 'Going back did not return to the first page.');
      first = again;
    }
  },

  async 'scrolls down and returns to the start'(phone, app) {
    const top = await openAfresh(phone, app);
    const { text } = await phone.call('scroll', { direction: 'down', amount: 0.5 }, 'scroll');
    if (text.startsWith('Nothing moved')) throw new Inapplicable('Settings fits on the screen.');
    demand(pageOf(await phone.look()) !== pageOf(top), 'The same rows show after scrolling.');
    await phone.call('scroll', { to: 'start' });
    const [firstRow] = top.elements.filter(({ ref, role }) => ref && role !== 'input');
    demand(
      (await phone.look()).elements.some(({ texts }) => texts[0] === firstRow?.texts[0]),
      'The top did not return.',
    );
  },

  'types, replaces and clears text that a shell would mangle': typing('$HOME & 100%s; (x)', 'tapyard', ''),
  'types any Unicode': typing('é 語 😀'),

  async 'goes Home, resumes an app and closes it'(phone, app) {
    await phone.call('tap', { target: { ref: harmlessRow(await openAfresh(phone, app)).ref } });
    const inside = await phone.look();
    await phone.call('press_button', { name: 'home' }, 'press_button');
    demand((await phone.look()).app.id !== inside.app.id, 'Home left the app in front.');
    await phone.call('open_app', { app }, 'open_app, resuming');
    demand(pageOf(await phone.look()) === pageOf(inside), 'The app did not resume where it was.');
    await phone.call('close_app', { app }, 'close_app');
    demand((await phone.look()).app.id !== app, 'The app is still in front.');
  },

  async 'turns to landscape and back'(phone, app) {
    await openAfresh(phone, app);
    await phone.call('rotate', { to: 'landscape_left' }, 'rotate').catch((error: unknown) => {
      const isRefused = error instanceof Breach && error.code === 'not_actionable';
      throw isRefused ? new Inapplicable('Settings does not turn on this phone.') : error;
    });
    await phone.call('rotate', { to: 'portrait' }, 'rotate');
  },

  async 'writes and reads the clipboard'(phone) {
    const text = 'Tapyard é 😀';
    await phone.call('clipboard', { text });
    demand((await phone.call('clipboard')).data?.text === text, 'It reads back something else.');
  },

  async 'accepts a location, and a reset'(phone) {
    await phone.call('location', { latitude: 48.8584, longitude: 2.2945 });
    await phone.call('location', { reset: true });
  },

  async 'lists notifications'(phone) {
    demand(Array.isArray((await phone.call('notifications')).data?.notifications), 'No list came.');
  },
};

async function outcomeOf(check: () => Promise<void>): Promise<Omit<CheckResult, 'name'>> {
  try {
    await check();
    return { outcome: 'passed' };
  } catch (error) {
    if (error instanceof Inapplicable) return { outcome: 'skipped', detail: error.message };
    if (!(error instanceof Breach)) throw error;
    return { outcome: error.code === 'unsupported' ? 'unsupported' : 'failed', detail: error.message };
  }
}

/** Runs each check in turn. One that fails does not stop the others. */
export async function* checkContract(phone: Subject): AsyncGenerator<CheckResult> {
  let settings: string | undefined;
  const listing = await outcomeOf(async () => {
    const apps = (await phone.call('apps', {}, 'apps')).data?.apps as { id: string }[];
    settings = apps.find(({ id }) => SETTINGS_APPS.includes(id))?.id;
    demand(settings, 'Settings is not listed. The phone must be enrolled with --dedicated.');
  });
  yield { name: 'lists its apps', ...listing };
  const app = settings;
  if (app === undefined) return;
  for (const [name, check] of Object.entries(CHECKS)) yield { name, ...(await outcomeOf(() => check(phone, app))) };
}
