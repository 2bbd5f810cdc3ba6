import { ToolError } from '#contract';
import { quote } from '#screen';
import type { Handler } from '../handler.js';
import { describeApp, installedApp } from './installed-app.js';

const MOST_NOTIFICATIONS = 50;

export const deviceStatus: Handler<'device_status'> = async (hands) => {
  const { driver, scope } = hands.phone;
  const { locked, battery } = await driver.status();
  const lines = [locked ? 'Locked.' : 'Unlocked.'];
  if (battery) lines.push(`Battery ${battery.percent}%${battery.charging ? ', charging' : ''}.`);
  // Reading a locked phone's screen would wake it.
  const screen = locked
    ? hands.phone.eyes.latest
    : await hands.screen().catch((error: unknown) => {
        if (!(error instanceof ToolError) || error.code !== 'not_answering') throw error;
        lines.push(error.message);
        return undefined;
      });
  const app = locked ? undefined : screen?.app;
  if (screen) lines.push(`Screen ${screen.size.width}×${screen.size.height} points.`);
  if (screen && app && scope.isOutside(screen)) lines.push('An app outside this session is in front.');
  if (app?.id !== undefined) lines.push(`In front: ${describeApp({ id: app.id, name: app.name })}.`);
  return { lines: [lines.join(' ')], data: { locked, battery, app, size: screen?.size } };
};

export const unlock: Handler<'unlock'> = async (hands) => {
  if (!(await hands.phone.driver.status()).locked) return { waited: 'It was not locked.' };
  if (await hands.act((driver) => driver.unlock())) return { acted: 'Unlocked.' };
  const { driver, workspace } = hands.phone;
  const enterPasscode = driver.enterPasscode?.bind(driver);
  if (!enterPasscode) throw new ToolError('locked', 'The phone asks for its passcode. A person must unlock it.');
  const attempt = (digits: string): Promise<boolean> => hands.act(() => enterPasscode(digits));
  if (await workspace.tryPasscode(attempt, hands.call.signal)) return { acted: "Unlocked with the vault's passcode." };
  throw new ToolError(
    'locked',
    "The vault's passcode did not unlock it, and is not tried again. A person must unlock it.",
  );
};

export const notifications: Handler<'notifications'> = async (hands, args) => {
  const { driver, scope, secrets } = hands.phone;
  const only = args.app === undefined ? undefined : await installedApp(hands, args.app);
  // A lease may name an app by its name, and a notification gives only its id.
  const named = scope.isLimited ? (await driver.apps()).apps.filter((app) => scope.allows(app)) : [];
  const isAllowed = (id: string): boolean => scope.allows({ id }) || named.some((app) => app.id === id);
  const all = (await driver.notifications()).filter(({ app }) => (only ? app === only.id : isAllowed(app)));
  const shown = all.slice(0, MOST_NOTIFICATIONS);
  // Redacted before it is quoted, since a secret that the quote cuts in two would be missed.
  const lines = shown.map(({ app, title, text }) => [app, title, text].map((part) => quote(secrets.mask(part))));
  const more = all.length > shown.length ? [`And ${all.length - shown.length} more.`] : [];
  return {
    lines: all.length > 0 ? [...lines.map((parts) => parts.join(' ')), ...more] : ['No notifications.'],
    data: { notifications: shown },
  };
};
