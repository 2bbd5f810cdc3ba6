// How many phones a run asks for, and which attempt each is given. Pure functions.
import { isDeepStrictEqual } from 'node:util';

export interface Waiting {
  /** The devices on which its script has met a fault. */
  avoid: string[];
}

/** A script goes back to a phone that failed it only when no other works. */
export function avoidedBy({ avoid }: Waiting, working: string[]): string[] {
  return working.some((id) => !avoid.includes(id)) ? avoid : [];
}

export interface Demand<Request extends Waiting> {
  /** A pool's queued attempts, in order. */
  attempts: Waiting[];
  /** The devices that could serve it, and are free or will come free by themselves. */
  working: string[];
  /** The devices that it holds. */
  held: string[];
  /** Its sessions that wait in the queue, oldest first. */
  requests: Request[];
  /** The most lanes that it may have. */
  most: number;
  /** The devices that must serve none of its attempts. */
  barred?: string[];
}

/** Which requests to withdraw, and what each new one must avoid. One that is still of use keeps its place in the queue. */
export function sizeLanes<Request extends Waiting>(demand: Demand<Request>): { withdraw: Request[]; ask: string[][] } {
  const { attempts, working, held, requests, most, barred = [] } = demand;
  const others = working.filter((id) => !held.includes(id));
  // With no phone in working order, one request waits for one to come back.
  const room = Math.min(most - held.length, held.length === 0 ? Math.max(1, others.length) : others.length);
  const needs = attempts
    .map((attempt) => avoidedBy(attempt, working))
    .filter((avoid) => avoid.length === 0 || others.some((id) => !avoid.includes(id)))
    .map((avoid) => [...new Set([...avoid, ...barred])]);

  const withdraw: Request[] = [];
  let kept = 0;
  for (const request of requests) {
    const need = needs.findIndex((avoid) => isDeepStrictEqual(avoid, request.avoid));
    if (need < 0 || kept >= room) {
      withdraw.push(request);
      continue;
    }
    needs.splice(need, 1);
    kept++;
  }
  return { withdraw, ask: needs.slice(0, Math.max(0, room - kept)) };
}
