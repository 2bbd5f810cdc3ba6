import { z } from 'zod';

export const networkModeSchema = z.enum(['offline', '3g', 'lossy', 'normal']);
export type NetworkMode = z.infer<typeof networkModeSchema>;

export const permissionSchema = z.enum([
  'camera',
  'microphone',
  'location',
  'contacts',
  'calendar',
  'photos',
  'notifications',
]);
export type Permission = z.infer<typeof permissionSchema>;
