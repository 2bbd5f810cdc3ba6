import { describeIssues, LIMITS, type VaultEntry, type VaultItem, vaultItemSchema } from '#contract';
import { readAccounts } from '#script';
import { connect, type FarmOptions } from '../farm/credentials.js';
import { UserError } from '../terminal/failure.js';
import { readUserFile } from '../terminal/files.js';
import { print, printJson, printTable } from '../terminal/output.js';
import { readAccount, readStdin, readValue } from './input.js';

interface VaultOptions extends FarmOptions {
  json?: boolean;
}

type WithApps = VaultOptions & { apps: string[] };

function bindingOf({ kind, apps, devices, failedOn }: VaultEntry): string {
  if (kind !== 'passcode') return apps.join(', ');
  const failure = failedOn.length > 0 ? ` (failed on ${failedOn.join(', ')}: store it again)` : '';
  return (devices.join(', ') || 'every dedicated phone') + failure;
}

async function store(items: VaultItem[], options: VaultOptions): Promise<void> {
  for (const item of items) {
    const { error } = vaultItemSchema.safeParse(item);
    if (error) throw new UserError(`Nothing was stored. ${item.name}: ${describeIssues(error)}`);
  }
  const stored = await connect(options).vault.store(...items);
  if (options.json) return printJson({ items: stored });
  for (const entry of stored) print(`Stored the ${entry.kind} ${entry.name}, for ${bindingOf(entry)}.`);
}

export async function listVault(options: VaultOptions): Promise<void> {
  const items = await connect(options).vault.list();
  if (options.json) return printJson({ items });
  if (items.length === 0) return print('The vault is empty.');
  printTable([
    ['NAME', 'KIND', 'STORED', 'FOR'],
    ...items.map((entry) => [entry.name, entry.kind, entry.updatedAt, bindingOf(entry)]),
  ]);
}

export async function storeSecret(name: string, options: WithApps): Promise<void> {
  await store([{ kind: 'secret', name, apps: options.apps, value: await readValue('Secret') }], options);
}

export async function storeAccount(name: string, options: WithApps): Promise<void> {
  await store([{ kind: 'account', name, apps: options.apps, ...(await readAccount()) }], options);
}

export async function storePasscode(name: string, options: VaultOptions & { device?: string[] }): Promise<void> {
  await store([{ kind: 'passcode', name, devices: options.device, passcode: await readValue('Passcode') }], options);
}

export async function importAccounts(file: string, options: VaultOptions & { apps?: string[] }): Promise<void> {
  const bytes = file === '-' ? await readStdin() : await readUserFile(file, LIMITS.scriptFileBytes);
  const { items, problems } = readAccounts(file, bytes);
  if (problems.length > 0) {
    const lines = problems.map(({ line, message }) => `${file}:${line}: ${message}`);
    throw new UserError([...lines, 'Nothing was stored.'].join('\n'));
  }
  const bound = items.map((item) => {
    if (item.kind === 'passcode' || item.apps.length > 0) return item;
    if (!options.apps) throw new UserError(`Nothing was stored. ${item.name} names no apps: give them with --apps.`);
    return { ...item, apps: options.apps };
  });
  await store(bound, options);
}

export async function removeEntry(name: string, options: VaultOptions): Promise<void> {
  await connect(options).vault.remove(name);
  if (options.json) return printJson({ ok: true, name });
  print(`${name} is removed.`);
}

export async function resetVault(options: VaultOptions): Promise<void> {
  await connect(options).vault.reset();
  if (options.json) return printJson({ ok: true });
  print("Every vault is empty. The key that seals the next secret becomes the farm's.");
}
