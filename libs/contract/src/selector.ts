import type { z } from 'zod';
import { deviceKindSchema, platformSchema } from './device.js';
import { fields, nameSchema } from './fields.js';

/** Which devices would do. Every given field must match; an empty selector takes any dedicated device. */
export const deviceSelectorSchema = fields({
  id: nameSchema.optional(),
  name: nameSchema.optional(),
  platform: platformSchema.optional(),
  kind: deviceKindSchema.optional(),
});
export type DeviceSelector = z.infer<typeof deviceSelectorSchema>;
