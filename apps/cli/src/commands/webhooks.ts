import type { WebhookEvent } from '#contract';
import { connect } from '../farm/credentials.js';
import { print, printJson, printTable } from '../terminal/output.js';
import type { ListingOptions } from './fleet.js';

export async function listWebhooks(options: ListingOptions): Promise<void> {
  const items = await connect(options).webhooks.list();
  if (options.json) return printJson({ items });
  if (items.length === 0) return print('No webhooks. Add one with `tapyard webhooks add URL`.');
  printTable([['ID', 'RECEIVER', 'EVENTS'], ...items.map(({ id, origin, events }) => [id, origin, events.join(', ')])]);
}

export async function addWebhook(url: string, options: ListingOptions & { event?: WebhookEvent[] }): Promise<void> {
  const added = await connect(options).webhooks.add({ url, events: options.event });
  if (options.json) return printJson(added);
  print(`${added.id} sends ${added.events.join(', ')}.\nIts signing secret, which is shown only now: ${added.secret}`);
}

export async function pingWebhook(id: string, options: ListingOptions): Promise<void> {
  const sent = await connect(options).webhooks.ping(id);
  if (options.json) return printJson(sent);
  print(`${sent.deliveryId} is on its way. \`tapyard webhooks deliveries ${id}\` shows how it went.`);
}

export async function listDeliveries(id: string, options: ListingOptions): Promise<void> {
  const items = await connect(options).webhooks.deliveries(id);
  if (options.json) return printJson({ items });
  if (items.length === 0) return print('Nothing has been sent yet.');
  printTable([
    ['ID', 'TIME', 'EVENT', 'STATE', 'TRIES', ''],
    ...items.map(({ id, createdAt, type, state, tries, result = '' }) => [
      id,
      createdAt,
      type,
      state,
      String(tries),
      result,
    ]),
  ]);
}

export async function removeWebhook(id: string, options: ListingOptions): Promise<void> {
  await connect(options).webhooks.remove(id);
  if (options.json) return printJson({ ok: true, id });
  print(`${id} is removed.`);
}
