import { type Board, shareOf } from './board.js';
import { couldEverServe } from './matcher.js';
import { type Candidate, type Claim, isWorking, objection } from './rules.js';
import { some, whyNever } from './refusals.js';

function idsOf(devices: Candidate[]): string {
  return some(devices, ({ id }) => id);
}

/** `held` is how many phones its project holds, and is given if that leaves no room for it. */
export function whyWaiting(board: Board, claim: Claim, isMoving: boolean, held?: number): string {
  if (!isMoving && !couldEverServe(board, claim)) return `It can no longer be served. ${whyNever(board, claim)}`;
  if (isMoving && held !== undefined) {
    const { limit } = shareOf(board, claim.projectId);
    const remedy = 'End one of its sessions, or have a farm admin raise the limit.';
    return `The project holds ${held} of the ${limit} phones that it may have at once. ${remedy}`;
  }
  const wanted = devicesFor(board, claim);
  const away = wanted.filter((device) => !isWorking(device));
  const cause = isMoving
    ? whatIsBusy(board, wanted.filter(isWorking))
    : some(away, ({ id, state, reason }) => `${id} is ${state}: ${reason}`, ' ');
  return cause + virtualNote(board, claim, isMoving ? [] : away);
}

/** The devices that could ever serve one of a claim's selectors. */
export function devicesFor({ devices, pools }: Board, claim: Claim): Candidate[] {
  const wanted = new Uint8Array(devices.length);
  for (const pool of pools.of(claim)) {
    for (const index of pool) wanted[index] = 1;
  }
  return devices.filter((_device, index) => wanted[index]);
}

function whatIsBusy({ holders }: Board, wanted: Candidate[]): string {
  const busy = wanted.filter(({ id, state }) => holders.has(id) || state !== 'ready');
  if (busy.length === 0) return `Waiting for ${idsOf(wanted)}, which other requests come first for.`;
  const use = busy.some(({ id }) => holders.has(id)) ? 'in use' : 'being prepared';
  return `Waiting for a phone that is ${use}: ${idsOf(busy)}.`;
}

/** Names the virtual phones that would do if the farm had no real one. */
function virtualNote({ devices, pools }: Board, claim: Claim, away: Candidate[]): string {
  if (!pools.hasRealPhone) return '';
  const isHeldBack = (device: Candidate): boolean =>
    claim.selectors.some((selector) => objection(device, selector, claim, true) === 'virtual');
  const heldBack = devices.filter((device) => device.kind === 'virtual' && isWorking(device) && isHeldBack(device));
  if (heldBack.length === 0) return '';
  const gone = away.find(({ state }) => state === 'offline');
  const remedy = gone ? ` If ${gone.id} is gone for good, run \`tapyard devices remove ${gone.id}\`.` : '';
  return ` Beside a real phone, a virtual one is leased only by id or kind: ${idsOf(heldBack)}.${remedy}`;
}
