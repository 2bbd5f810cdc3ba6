// The live view. Frames go from a host to the control plane on a socket of their own, and from there to each viewer.
import { z } from 'zod';
import { LIMITS } from './limits.js';
import { targetSchema } from './target.js';

/** A host's second socket, open while someone watches. Its `auth` is `{token}`. */
export const FRAMES_NAMESPACE = '/frames';
/** A viewer's socket. Its `auth` is `{session, project?, token?}`. */
export const LIVE_NAMESPACE = '/live';

/** A host is told this often that a lease is still watched, and stops when it has missed a few. */
export const WATCH_RENEWAL_MS = 1000;
export const WATCH_LAPSE_MS = 4 * WATCH_RENEWAL_MS;

/** The screen as a JPEG, or why there is none: it is not for onlookers, or the phone or its host is silent. */
export const frameSchema = z.union([
  z.object({ jpeg: z.instanceof(Uint8Array).refine(({ length }) => length <= LIMITS.frameBytes) }),
  z.object({ missing: z.enum(['withheld', 'away']) }),
]);
export type LiveFrame = z.infer<typeof frameSchema>;

/** What is being done to the phone, or has just been. It never holds typed text. */
export const captionSchema = z.object({
  text: z.string().max(LIMITS.captionCharacters),
  by: z.enum(['agent', 'person', 'script']),
  state: z.enum(['running', 'done', 'failed']),
});
export type Caption = z.infer<typeof captionSchema>;

export interface FramesToServer {
  frame(leaseId: string, frame: LiveFrame, ack: () => void): void;
  caption(leaseId: string, caption: Caption): void;
}

export interface LiveToPage {
  /** Only a few frames of a device are sent ahead of their acknowledgements. */
  frame(deviceId: string, frame: LiveFrame, ack: () => void): void;
  caption(deviceId: string, caption: Caption): void;
  /** The session's log has grown. */
  logged(): void;
}

/** `GET /api/v1/sessions/:id/elements`. Sizes are in points. */
export const inspectionSchema = z.object({
  app: z.object({ id: z.string().optional(), name: z.string().optional() }),
  size: z.object({ width: z.number(), height: z.number() }),
  elements: z.array(
    z.object({
      role: z.string(),
      texts: z.array(z.string()),
      id: z.string().optional(),
      value: z.string().optional(),
      checked: z.boolean().optional(),
      enabled: z.boolean(),
      frame: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
      /** Finds this element and no other, on this screen. */
      target: targetSchema,
    }),
  ),
});
export type Inspection = z.infer<typeof inspectionSchema>;

export const inspectAnswerSchema = z.union([inspectionSchema, z.object({ problem: z.string() })]);
export type InspectAnswer = z.infer<typeof inspectAnswerSchema>;

/** The host shows nothing of a lease after `epoch`. */
export interface ThumbnailOrder {
  serial: string;
  epoch: number;
}

export const thumbnailAnswerSchema = z.object({ jpeg: z.base64().max(LIMITS.thumbnailCharacters).optional() });
export type ThumbnailAnswer = z.infer<typeof thumbnailAnswerSchema>;

/** `POST /api/v1/sessions/:id/token`. */
export const sessionTokenSchema = z.object({ token: z.string() });
export type SessionToken = z.infer<typeof sessionTokenSchema>;

/** Enough for 30 frames a second to someone who is 100 ms away and back. */
const FRAMES_AHEAD = 3;

/** One device's frames on one socket. For a receiver that falls behind, only the newest waits. */
export class FrameSender {
  private unacknowledged = 0;
  private waiting?: LiveFrame;

  /** `deliver` settles with the acknowledgement, or when the connection ends. */
  constructor(private readonly deliver: (frame: LiveFrame) => Promise<unknown>) {}

  send(frame: LiveFrame): void {
    if (this.unacknowledged >= FRAMES_AHEAD) {
      this.waiting = frame;
      return;
    }
    this.waiting = undefined;
    this.unacknowledged += 1;
    const next = (): void => {
      this.unacknowledged -= 1;
      if (this.waiting) this.send(this.waiting);
    };
    this.deliver(frame).then(next, next);
  }
}
