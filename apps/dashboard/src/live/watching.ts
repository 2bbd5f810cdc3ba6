import { useDocumentVisibility } from '@mantine/hooks';
import { useEffect, useState } from 'react';
import type { Socket } from 'socket.io-client';
import { type Caption, LIVE_NAMESPACE, type LiveFrame, type LiveToPage } from '#contract';
import { refresherOf } from '../farm/queries.js';
import { useFarm } from '../farm/signed-in.js';
import { openSocket } from '../farm/socket.js';

/** The first part of the key of every query that a step makes stale. */
export const STEPS = 'steps';

/** Each shown device's way to draw a frame. Frames bypass React, which need not render 30 times a second. */
export type Painters = Map<string, (frame: LiveFrame) => Promise<void>>;

/** Follows a session while its tab is in sight. Answers the newest caption of each device. */
export function useWatching(session: string, painters: Painters): Record<string, Caption | undefined> {
  const { project } = useFarm();
  const isInSight = useDocumentVisibility() === 'visible';
  const [captions, setCaptions] = useState<Record<string, Caption>>({});
  useEffect(() => {
    if (!isInSight) return;
    const leaving = new AbortController();
    const socket: Socket<LiveToPage> = openSocket(LIVE_NAMESPACE, { session, project }, leaving.signal);
    const refresh = refresherOf([STEPS, session]);
    socket.on('frame', (device, frame, ack) => void Promise.resolve(painters.get(device)?.(frame)).then(ack, ack));
    socket.on('caption', (device, caption) => setCaptions((all) => ({ ...all, [device]: caption })));
    socket.on('logged', refresh);
    socket.on('connect', () => {
      setCaptions({});
      refresh();
    });
    socket.on('disconnect', () => painters.forEach((paint) => void paint({ missing: 'away' })));
    return () => leaving.abort();
  }, [session, project, painters, isInSight]);
  return captions;
}
