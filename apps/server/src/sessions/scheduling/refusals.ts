import { distance } from 'fastest-levenshtein';
import { type DeviceSelector, differingFields, LIMITS, osDistance, type SelectorField } from '#contract';
import { ApiError } from '../../http/api-error.js';
import { type Board, isWithinLimit, shareOf } from './board.js';
import { couldEverServe } from './matcher.js';
import { type Candidate, type Claim, objection, type Objection } from './rules.js';

const MOST_NAMED = 5;

export function some<Item>(items: Item[], describe: (item: Item) => string, separator = ', '): string {
  const named = items.slice(0, MOST_NAMED).map(describe);
  return [...named, ...(items.length > MOST_NAMED ? [`and ${items.length - MOST_NAMED} more`] : [])].join(separator);
}

function quoted(text: string): string {
  return JSON.stringify(text);
}

/** Why a claim may not join the queue. */
export function refusalOf(board: Board, claim: Claim): ApiError | undefined {
  const { projectId, priority = 0 } = claim;
  const { maxPriority } = shareOf(board, projectId);
  if (priority > maxPriority) {
    const remedy = `A farm admin can raise that: \`tapyard quotas set ${projectId} --max-priority ${priority}\`.`;
    return new ApiError(403, 'over_quota', `The project may ask for a priority of at most ${maxPriority}. ${remedy}`);
  }
  if (!couldEverServe(board, claim)) {
    return new ApiError(422, isWithinLimit(board, claim) ? 'no_such_device' : 'over_quota', whyNever(board, claim));
  }
  const most = LIMITS.queuedPerProject;
  if (board.queue.length < most || board.queue.filter((request) => request.projectId === projectId).length < most) {
    return undefined;
  }
  return new ApiError(429, 'queue_full', `The project has ${most} requests waiting. Cancel some, or ask again later.`);
}

/** Why the farm could never serve a claim, naming the devices that come nearest. */
export function whyNever(board: Board, claim: Claim): string {
  const { devices, pools } = board;
  const count = claim.selectors.length;
  if (!isWithinLimit(board, claim)) {
    const { limit } = shareOf(board, claim.projectId);
    const remedy = `A farm admin can raise it: \`tapyard quotas set ${claim.projectId} --limit ${count}\`.`;
    return `The project's limit of phones at once is ${limit}, and this asks for ${count}. ${remedy}`;
  }
  if (devices.length === 0) {
    return 'The farm has no devices yet. Start a host with a phone, or try `tapyard up --demo`.';
  }

  const sizes = pools.of(claim).map((pool) => pool.length);
  const fewest = Math.min(...sizes);
  const scarcest = claim.selectors[sizes.indexOf(fewest)] as DeviceSelector;
  const misses = devices.map((device) => missOf(device, scarcest, claim, pools.hasRealPhone));
  misses.sort((first, second) => first.distance - second.distance);
  const asked = Object.keys(scarcest).length > 0 ? JSON.stringify(scarcest) : 'this request';
  const problem =
    fewest === 0 ? `No enrolled device matches ${asked}.` : `Too few enrolled devices match to lease ${count} at once.`;
  return `${problem} The nearest: ${some(misses, ({ describe }) => describe())}.`;
}

/** From 0 for the same text to 1 for one that has nothing in common. A part of it counts as very near. */
function textDistance(has: string | undefined, asked = ''): number {
  const [text, part] = [has?.toLowerCase() ?? '', asked.toLowerCase().replaceAll('*', '')];
  const share = distance(text, part) / Math.max(1, text.length, part.length);
  return text.includes(part) ? share / 4 : share;
}

/** How a device differs in one field, and how much that weighs: about 1, and more for the wrong platform. */
function differenceIn(field: SelectorField, device: Candidate, selector: DeviceSelector): [string, number] {
  switch (field) {
    case 'platform':
      return [`not ${selector.platform}`, 3];
    case 'kind':
      return [`not ${selector.kind}`, 1.5];
    case 'id':
    case 'name':
      return [`another ${field}`, 1 + textDistance(device[field], selector[field])];
    case 'model':
      return [
        `model ${device.model ? quoted(device.model) : 'unknown'}`,
        1 + textDistance(device.model, selector.model),
      ];
    case 'os':
      return [`OS ${device.osVersion ?? 'unknown'}`, 2 - 1 / (1 + osDistance(device.osVersion, selector.os ?? ''))];
    case 'tags': {
      const lacking = selector.tags?.filter((tag) => !device.tags.includes(tag)) ?? [];
      return [`not tagged ${some(lacking, quoted, ' or ')}`, lacking.length];
    }
  }
}

function noteOn(device: Candidate, bar: Objection | undefined): string | undefined {
  const apps = device.enrolment?.mode === 'personal' ? device.enrolment.apps : [];
  const notes: Partial<Record<Objection, string>> = {
    avoided: 'it was tried already',
    not_enrolled: 'an admin must enrol it first',
    not_yours: "someone else's personal phone",
    needs_id: 'personal, so ask for it by id',
    other_apps: `it allows only these apps, written this way: ${some(apps, quoted)}`,
    reserved: 'reserved for another project',
    virtual: 'beside real phones it is leased only by id or kind',
  };
  return bar && notes[bar];
}

function missOf(
  device: Candidate,
  selector: DeviceSelector,
  claim: Claim,
  farmHasRealPhone: boolean,
): { distance: number; describe: () => string } {
  const fields = differingFields(device, selector);
  const differences = fields.map((field) => differenceIn(field, device, selector));
  // What would still bar it, had the caller asked for just what it is.
  const corrected = { id: selector.id && device.id, kind: selector.kind && device.kind };
  const bar = objection(device, corrected, claim, farmHasRealPhone);
  return {
    distance: differences.reduce((sum, [, weight]) => sum + weight, bar ? 0.9 : 0),
    describe() {
      const notes = [...differences.map(([text]) => text), noteOn(device, bar)].filter(Boolean).join('; ');
      return `${device.id} (${quoted(device.name)}, ${device.platform}, ${device.kind}: ${notes || 'it matches'})`;
    },
  };
}
