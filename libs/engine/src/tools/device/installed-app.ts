import { APP_ID, didYouMean, ToolError } from '#contract';
import { normalise, quote } from '#screen';
import type { App } from '../../driver.js';
import type { Hands } from '../../phone.js';

export function describeApp({ id, name }: App): string {
  return name ? `${quote(name)} (${id})` : id;
}

/** The allowed app that has this id or name. Nothing, if the phone cannot list its apps and this may be a name. */
export async function knownApp({ phone }: Hands, given: string): Promise<App | undefined> {
  const { apps, complete } = await phone.driver.apps();
  const allowed = phone.scope.among(apps);
  const named = allowed.filter(({ name }) => normalise(name ?? '') === normalise(given));
  const app = allowed.find(({ id }) => id === given) ?? (named.length === 1 ? named[0] : undefined);
  if (app) return app;
  if (named.length > 1) throw new ToolError('ambiguous', `Give the id: ${named.map(describeApp).join(', ')}.`);
  if (!phone.scope.allows({ id: given })) throw phone.scope.refusal(`${quote(given)} is not allowed.`);
  if (!complete) return APP_ID.test(given) ? { id: given } : undefined;
  const hint = didYouMean(
    given,
    allowed.flatMap(({ id, name }) => (name ? [id, name] : [id])),
  );
  throw new ToolError('not_found', `No app ${quote(given)} is installed.${hint} See apps.`);
}

export function unknownApp(given: string): ToolError {
  return new ToolError(
    'not_found',
    `This phone cannot list its apps, and knows none called ${quote(given)}. Give its id.`,
  );
}

/** As `knownApp`, and by its id also an app that has no icon. */
export async function installedApp(hands: Hands, given: string): Promise<App> {
  const app = await knownApp(hands, given).catch(async (error: unknown) => {
    const isUnlisted = error instanceof ToolError && error.code === 'not_found' && APP_ID.test(given);
    if (isUnlisted && (await hands.phone.driver.fingerprint(given)) !== undefined) return { id: given };
    throw error;
  });
  if (!app) throw unknownApp(given);
  return app;
}
