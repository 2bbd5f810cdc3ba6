import { homedir, hostname } from 'node:os';
import type { FarmClient } from '#client';
import type { Session } from '#contract';
import { UserError } from '../terminal/failure.js';
import { warn } from '../terminal/output.js';
import { describeWait, digestOf, type PhoneChoice, phonesOf, selectorOf } from './leasing.js';
import { despiteOutage } from './outage.js';

const POLL_SECONDS = 5;

function suits(session: Session, { device, platform, apps }: PhoneChoice): boolean {
  const hasPhone = session.devices.some(
    (held) => (device ?? held.id) === held.id && (platform ?? held.platform) === held.platform,
  );
  return (
    session.state === 'active' &&
    hasPhone &&
    (!apps || digestOf(apps.toSorted()) === digestOf(session.apps?.toSorted()))
  );
}

export async function waitForPhone(farm: FarmClient, opened: Session, stop: AbortSignal): Promise<Session> {
  let session = opened;
  let said = '';
  try {
    while (session.state === 'queued') {
      const waiting = describeWait(session);
      if (waiting !== said) warn(waiting);
      said = waiting;
      session = await despiteOutage(() => farm.session(opened.id, { wait: POLL_SECONDS, signal: stop }), stop);
    }
  } catch (error) {
    if (!stop.aborted) throw error;
    await farm.endSession(session.id);
    throw new UserError('Stopped waiting for a phone.', 'session_ended');
  }
  if (session.state !== 'active') throw new UserError(`No phone was granted. ${session.reason}`, 'session_ended');
  return session;
}

/** The session that this user's commands on this computer share, so that refs last from one to the next. */
export async function shellSession(
  farm: FarmClient,
  choice: PhoneChoice,
  stop: AbortSignal,
): Promise<{ session: Session; isNew: boolean }> {
  const prefix = `cli-${digestOf(hostname(), homedir())}-`;
  const name = prefix + digestOf(choice.device, choice.platform, choice.apps);
  const held = (await farm.sessions()).filter((session) => session.name?.startsWith(prefix) && suits(session, choice));
  if (held.length > 1) {
    const choices = held.map((session) => `${session.id} (${phonesOf(session)})`).join(', ');
    throw new UserError(`You hold several phones. Choose with --device, or with --session: ${choices}.`, 'ambiguous');
  }
  if (held[0]) return { session: held[0], isNew: false };
  const opened = await farm.openSession({ name, device: selectorOf(choice), apps: choice.apps, wait: 1 });
  return { session: await waitForPhone(farm, opened, stop), isNew: true };
}
