// What a farm admin sends and reads.
import { z } from 'zod';
import { deviceSchema } from './device.js';
import { fields, nameSchema } from './fields.js';
import { LIMITS } from './limits.js';

export const hostSchema = z.object({
  id: z.string(),
  name: z.string(),
  state: z.enum(['online', 'draining', 'drained', 'maintenance', 'offline', 'incompatible']),
  /** For any state but `online`: why, and the remedy. */
  reason: z.string().optional(),
  /** When its sessions end, unless it is heard from. */
  deadline: z.iso.datetime().optional(),
  version: z.string().optional(),
  connectedAt: z.iso.datetime().optional(),
  /** When the signing of its iPhone runner ends. */
  signingEndsAt: z.iso.datetime().optional(),
  devices: z.int(),
  leased: z.int(),
});
export type Host = z.infer<typeof hostSchema>;

export const historyEntrySchema = z.object({
  at: z.iso.datetime(),
  type: z.enum(['state', 'fault', 'lease', 'admin']),
  /** Absent for what concerns a whole host. */
  deviceId: z.string().optional(),
  text: z.string(),
  /** The admin who acted, or the lease's holder. */
  by: z.string().optional(),
  sessionId: z.string().optional(),
});
export type HistoryEntry = z.infer<typeof historyEntrySchema>;

export const historyQuerySchema = fields({
  limit: z.coerce.number().int().min(1).max(LIMITS.historyEntries).default(50),
});

const tagListSchema = z.array(nameSchema.regex(/^[^\s,]+$/, 'must not hold spaces or commas')).max(LIMITS.deviceTags);
export const tagChangeSchema = fields({ add: tagListSchema.optional(), remove: tagListSchema.optional() });
export type TagChange = z.infer<typeof tagChangeSchema>;

export const maintenanceRequestSchema = fields({ note: nameSchema });
export const releaseRequestSchema = fields({ note: nameSchema.optional() });
/** With `force`, a session that holds the device is ended. Without, it makes the request fail. */
export const forceRequestSchema = fields({ force: z.boolean().optional() });
export const forceQuerySchema = fields({ force: z.stringbool().optional() });

/** What a host does to an idle device at an admin's word. `pardon` ends a quarantine. */
export type Tending = 'restart-runner' | 'reboot' | 'identify' | 'pardon';

/** `message` says what was done, and names every session that was ended for it. */
export const outcomeSchema = z.object({ message: z.string() });
export const deviceOutcomeSchema = outcomeSchema.extend({ device: deviceSchema });
export const hostOutcomeSchema = outcomeSchema.extend({ host: hostSchema });
export type AdminOutcome = z.infer<typeof outcomeSchema>;
export type DeviceOutcome = z.infer<typeof deviceOutcomeSchema>;
export type HostOutcome = z.infer<typeof hostOutcomeSchema>;

export const joinTokenRequestSchema = fields({
  /** Whether a host that joins with it may enrol its own phones. */
  mayEnrol: z.boolean().default(false),
  minutes: z.int().min(1).max(LIMITS.joinTokenMinutes).default(60),
});
export type JoinTokenRequest = z.input<typeof joinTokenRequestSchema>;

export const joinTokenSchema = z.object({
  /** For the host's TAPYARD_URL. */
  url: z.string(),
  /** No other computer can reach that address. */
  isLoopback: z.boolean(),
  token: z.string(),
  expiresAt: z.iso.datetime(),
});
export type JoinToken = z.infer<typeof joinTokenSchema>;
