import { z } from 'zod';
import { sha256Schema } from './reference.js';

/** It holds no slash, so it is never taken for a path. */
export const uploadNameSchema = z
  .string()
  .regex(
    /^[a-z0-9][\w.+-]{0,119}$/i,
    "expected an upload's name: up to 120 letters, digits and ._+- (the farm takes no path)",
  );

/** A build or a picture that a project keeps on the farm. */
export const uploadSchema = z.object({
  name: uploadNameSchema,
  bytes: z.int(),
  sha256: sha256Schema,
  uploadedAt: z.iso.datetime(),
});
export type Upload = z.infer<typeof uploadSchema>;

/** A tool's `data` when it was given no upload. One PUT to `url` stores a file as `name`, until the session ends. */
export const uploadOfferSchema = z.object({ name: uploadNameSchema, url: z.url(), expiresAt: z.iso.datetime() });
export type UploadOffer = z.infer<typeof uploadOfferSchema>;
