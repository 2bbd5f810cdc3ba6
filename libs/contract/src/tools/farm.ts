// The tools that only the farm's own MCP endpoint has. They lease the phones that the other tools drive.
import { z } from 'zod';
import { appListSchema } from '../device.js';
import { fields, nameSchema } from '../fields.js';
import { deviceSelectorSchema } from '../selector.js';
import { extensionSchema } from '../session.js';
import { declareTool } from './declaration.js';

export const farmTools = {
  devices: declareTool({
    name: 'devices',
    effect: 'read',
    runsOn: 'server',
    description: 'List the phones.',
    input: fields({}),
  }),
  sessions: declareTool({
    name: 'sessions',
    effect: 'read',
    runsOn: 'server',
    description: 'List your live sessions.',
    input: fields({}),
  }),
  start_session: declareTool({
    name: 'start_session',
    effect: 'act',
    runsOn: 'server',
    description:
      'Lease a phone, and get the session that the other tools need. If it is queued, call again with its name. ' +
      'device: an id or name. os: like 17+ or 15-16. apps: the only apps to use.',
    input: fields({
      device: nameSchema.optional(),
      ...deviceSelectorSchema.omit({ id: true, name: true }).shape,
      apps: appListSchema.optional(),
      name: nameSchema.optional(),
    }),
  }),
  extend_session: declareTool({
    name: 'extend_session',
    effect: 'act',
    runsOn: 'server',
    description: 'Keep the phone longer.',
    input: fields({ session: nameSchema, ...extensionSchema.shape }),
  }),
  end_session: declareTool({
    name: 'end_session',
    effect: 'act',
    runsOn: 'server',
    description: 'Give the phone back.',
    input: fields({ session: nameSchema }),
  }),
};
export type FarmToolName = keyof typeof farmTools;
export type FarmToolArgs<Name extends FarmToolName> = z.output<(typeof farmTools)[Name]['input']>;
