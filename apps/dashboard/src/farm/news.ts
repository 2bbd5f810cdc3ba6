import { useEffect, useState } from 'react';
import type { Socket } from 'socket.io-client';
import { NEWS_NAMESPACE, type NewsTopic, type NewsToPage } from '#contract';
import { ME, queries } from './queries.js';
import { useFarm } from './signed-in.js';
import { openSocket } from './socket.js';

const stale = new Set<NewsTopic>();
let isRefreshing = false;

/** One round at a time, so that a busy farm's news never cancels the answer to its last. */
async function refresh(topics: NewsTopic[]): Promise<void> {
  for (const topic of topics) stale.add(topic);
  if (isRefreshing) return;
  isRefreshing = true;
  while (stale.size > 0) {
    const round = [...stale].map((topic) => queries.invalidateQueries({ queryKey: [topic] }));
    stale.clear();
    await Promise.all(round);
  }
  isRefreshing = false;
}

/** Keeps every query current. Answers whether the farm is out of reach. */
export function useNews(): boolean {
  const { project } = useFarm();
  const [isAway, setAway] = useState(false);
  useEffect(() => {
    if (!project) return;
    const leaving = new AbortController();
    const socket: Socket<NewsToPage> = openSocket(NEWS_NAMESPACE, { project }, leaving.signal);
    socket.on('changed', (topics) => void refresh(topics));
    socket.on('connect', () => {
      setAway(false);
      void queries.invalidateQueries();
    });
    socket.on('connect_error', () => {
      setAway(true);
      void queries.invalidateQueries({ queryKey: [ME] });
    });
    return () => leaving.abort();
  }, [project]);
  return isAway;
}
