import { z } from 'zod';
import { fields, nameSchema } from './fields.js';

export const platformSchema = z.enum(['ios', 'android']);
export type Platform = z.infer<typeof platformSchema>;

export const deviceKindSchema = z.enum(['physical', 'simulator', 'emulator', 'virtual']);
export type DeviceKind = z.infer<typeof deviceKindSchema>;

export const appListSchema = z.array(nameSchema).min(1).max(100);

/** A dedicated phone serves any app. A personal one serves the named apps, to its owner, when asked for by id. */
export const enrolmentSchema = z.discriminatedUnion('mode', [
  fields({ mode: z.literal('dedicated') }),
  fields({ mode: z.literal('personal'), apps: appListSchema }),
]);
export type Enrolment = z.infer<typeof enrolmentSchema>;

export const deviceSchema = z.object({
  id: z.string(),
  name: z.string(),
  platform: platformSchema,
  kind: deviceKindSchema,
  state: z.enum(['new', 'preparing', 'ready', 'leased', 'cleaning', 'unhealthy', 'offline']),
  /** For any state but `ready`: why, and the remedy. */
  reason: z.string().optional(),
  model: z.string().optional(),
  osVersion: z.string().optional(),
  host: z.string(),
  tags: z.array(z.string()),
  enrolment: enrolmentSchema.optional(),
});
export type Device = z.infer<typeof deviceSchema>;

/** What every listing route answers. */
export interface Listing<Item> {
  items: Item[];
}
