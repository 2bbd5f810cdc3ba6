import { ToolError } from '#contract';
import { normalise, quote } from '#screen';
import type { App } from '../../driver.js';
import type { Hands } from '../../phone.js';

export function describeApp({ id, name }: App): string {
  return name ? `${quote(name)} (${id})` : id;
}

/** The allowed app that has this id or name. */
export async function installedApp({ phone }: Hands, given: string): Promise<App> {
  const { apps, complete } = await phone.driver.apps();
  const allowed = apps.filter((app) => phone.scope.allows(app));
  const named = allowed.filter(({ name }) => normalise(name ?? '') === normalise(given));
  const app = allowed.find(({ id }) => id === given) ?? (named.length === 1 ? named[0] : undefined);
  if (app) return app;
  if (named.length > 1) throw new ToolError('ambiguous', `Give the id: ${named.map(describeApp).join(', ')}.`);
  if (!phone.scope.allows({ id: given })) throw phone.scope.refusal(`${quote(given)} is not allowed.`);
  if (complete) throw new ToolError('not_found', `No app ${quote(given)} is installed. See apps.`);
  return { id: given };
}
