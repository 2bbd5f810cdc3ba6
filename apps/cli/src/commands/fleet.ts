import { connect, type FarmOptions } from '../farm/credentials.js';
import { type EnrolmentChoice, enrolmentOf } from '../farm/leasing.js';
import { UserError } from '../terminal/failure.js';
import { print, printJson, printTable } from '../terminal/output.js';

export interface ListingOptions extends FarmOptions {
  json?: boolean;
}

export async function listDevices(options: ListingOptions): Promise<void> {
  const items = await connect(options).devices();
  if (options.json) return printJson({ items });
  if (items.length === 0) return print('No phones yet. Connect one with `tapyard host`, or try `tapyard up --demo`.');
  printTable([
    ['ID', 'NAME', 'PLATFORM', 'KIND', 'HOST', 'STATE', ''],
    ...items.map(({ id, name, platform, kind, host, state, reason = '' }) => [
      id,
      name,
      platform,
      kind,
      host,
      state,
      reason,
    ]),
  ]);
}

export async function enrolDevice(id: string, options: ListingOptions & EnrolmentChoice): Promise<void> {
  const enrolment = enrolmentOf(options);
  if (!enrolment)
    throw new UserError('Give --dedicated for a phone kept for testing, or --apps A,B for a personal one.');
  const device = await connect(options).enrol(id, enrolment);
  if (options.json) return printJson(device);
  print(`${device.name} is enrolled as ${enrolment.mode}.`);
}

export async function removeDevice(id: string, options: ListingOptions): Promise<void> {
  await connect(options).removeDevice(id);
  if (options.json) return printJson({ ok: true, id });
  print(`${id} is removed.`);
}
