import type { Device } from '#contract';
import { attachedIphones, chooseSigning, listsPhone, Phone, PhoneSetup, readSigning } from '#ios-setup';
import { type SetupContext, signRunner } from '#ios-setup';
import { obtainRunner } from '../wda-release.js';
import { type Finding, guarded, warning } from './finding.js';

/** Touches only phones that setup has installed on, and none that is leased. Answers what was left undone. */
export async function repairIphones(context: SetupContext, farmDevices: Device[] | undefined): Promise<Finding[]> {
  const { dataDir, env } = context;
  const earlier = await readSigning(dataDir);
  if (!earlier) return [];
  const udids: string[] = [];
  for (const udid of (await attachedIphones(env)) ?? []) {
    if (listsPhone(earlier.profile, udid) && (await new Phone(context, udid).installation.isSetUp())) udids.push(udid);
  }
  // go-ios signs only while a phone is attached.
  if (!udids[0]) return [];

  const signing = await (await chooseSigning(context, {}))(udids);
  const unsigned = await obtainRunner(dataDir, 'phone', {});
  const runner = await signRunner(context, { unsigned, signing, udid: udids[0] });

  const undone: Finding[] = [];
  for (const udid of udids) {
    const check = `Repair of ${udid}`;
    const steps = new PhoneSetup(context, udid, 0);
    const repair = async (): Promise<Finding[]> => {
      const facts = await steps.phone.facts();
      if (!facts || !(await steps.needsInstalling(runner))) return [];
      // Installing ends a running runner. The farm lists no UDIDs, so a phone is known there by its name.
      if (!farmDevices || farmDevices.some(({ name, state }) => name === facts.name && state === 'leased')) {
        const why = farmDevices ? 'is in a session' : 'may be in a session';
        const remedy = `Once it is free, run \`tapyard setup --udid ${udid}\`.`;
        return [warning(check, `${facts.name} ${why}, so the runner was not reinstalled.`, remedy)];
      }
      await steps.install(runner, facts);
      context.say(`Reinstalled the runner on ${facts.name}`);
      return [];
    };
    undone.push(...(await guarded(check, `Run \`tapyard setup --udid ${udid}\`.`, repair)));
  }
  return undone;
}
