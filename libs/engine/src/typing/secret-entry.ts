import type { Hands, Phone } from '../phone.js';

/** So that a secret is masked even where a step names it, or the app shows it, before any step has typed it. */
export async function foresee({ secrets, workspace }: Phone, texts: string[]): Promise<void> {
  for (const text of texts) secrets.add(text);
  if (texts.length > 0) await workspace.noteSecret();
}

/** Runs what gives a secret to the phone. From then on the secret, and what fields made of it, never leave the host. */
export async function keepingSecret<Result>(
  hands: Hands,
  secret: string,
  perform: () => Promise<Result>,
): Promise<Result> {
  const { secrets, workspace, eyes } = hands.phone;
  secrets.add(secret);
  secrets.wereTyped = true;
  await workspace.noteSecret();
  // Only the first undo of a kind is kept, so a secret that is copied later is never saved as what to put back.
  if (!workspace.isPersonal()) await workspace.remember({ kind: 'restore', aspect: { kind: 'clipboard' }, saved: '' });
  const before = await hands.screen();
  secrets.isBeingTyped = true;
  try {
    return await perform();
  } finally {
    secrets.addGains(before, eyes.latest);
    secrets.isBeingTyped = false;
  }
}

/** The next lease's engine will not know what to mask, so it must not find the app as this one left it. */
export async function closeAfterLease({ phone }: Hands, app: string | undefined): Promise<void> {
  if (app === undefined || phone.secrets.typedInto.has(app)) return;
  // The system's own screens take text too, and must not be ended.
  const { apps } = await phone.driver.apps();
  if (apps.some(({ id }) => id === app)) await phone.workspace.remember({ kind: 'terminate', app });
  phone.secrets.typedInto.add(app);
}
