import { homedir, hostname } from 'node:os';
import type { FarmClient } from '#client';
import type { Session } from '#contract';
import { UserError } from '../terminal/failure.js';
import { warn } from '../terminal/output.js';
import { describeWait, digestOf, type PhoneChoice, phonesOf, requestFor, selectorOf } from './leasing.js';
import { despiteOutage } from './outage.js';

const POLL_SECONDS = 5;

async function thoseThatSuit(sessions: Session[], choice: PhoneChoice, name: string): Promise<Session[]> {
  const { apps } = choice;
  const held = sessions.filter(
    (session) =>
      session.state === 'active' && (!apps || digestOf(apps.toSorted()) === digestOf(session.apps?.toSorted())),
  );
  const selector = selectorOf(choice);
  const takesAny = Object.values(selector).every((value) => value === undefined);
  if (takesAny || held.every((session) => session.name === name)) return held;
  // Only now, since the schemas that come with it would slow every call.
  const { fitsSelector } = await import('#contract');
  return held.filter(({ devices }) => devices.some((device) => fitsSelector(device, selector)));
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
  const name = prefix + digestOf(selectorOf(choice), choice.apps);
  const shared = (await farm.sessions()).filter((session) => session.name?.startsWith(prefix));
  const held = await thoseThatSuit(shared, choice, name);
  if (held.length > 1) {
    const choices = held.map((session) => `${session.id} (${phonesOf(session)})`).join(', ');
    throw new UserError(`You hold several phones. Choose with --device, or with --session: ${choices}.`, 'ambiguous');
  }
  if (held[0]) return { session: held[0], isNew: false };
  const opened = await farm.openSession({ ...requestFor(choice), name });
  return { session: await waitForPhone(farm, opened, stop), isNew: true };
}
