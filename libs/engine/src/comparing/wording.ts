import type { Comparison } from '#contract';
import { centre, elementAt, quote, type Screen } from '#screen';
import type { Change, Difference } from '#vision';

const CHANGES_TOLD = 3;

export interface Compared {
  comparison: Comparison;
  message: string;
}

function placeOf({ frame }: Change, screen: Screen): string {
  const label = elementAt(screen, centre(frame))?.texts[0];
  return `${frame.x},${frame.y} ${frame.width}×${frame.height}${label ? ` (${quote(label)})` : ''}`;
}

export function describeMissing({ name, variant, script, source }: Comparison): string {
  const lack = `There is no reference ${quote(name)} for ${variant}`;
  if (!script) return `${lack}. Call compare_screen by itself to save this screen as it.`;
  const where = source === 'checkout' ? "in the script's references folder" : 'beside the script or on the farm';
  return `${lack} ${where}. To make it, replay with --update-references.`;
}

export function describeComparison(comparison: Comparison, screen: Screen, difference?: Difference): string {
  const { name, variant, outcome, percent = 0, threshold, script } = comparison;
  const reference = `${quote(name)} (${variant})`;
  if (outcome === 'saved') return `Saved the screen as the reference ${reference}.`;
  const share = `${Number(percent.toPrecision(3))}% of pixels differ, and ${threshold}% may`;
  if (outcome === 'matches') return `Matches ${reference}: ${share}.`;

  const remedy = `If that is intended, ${script ? 'replay with --update-references' : 'call compare_screen with update'}.`;
  if (!difference) return `Differs from ${reference}, which is of another shape or turned another way. ${remedy}`;
  const largest = difference.changes.toSorted((a, b) => b.pixels - a.pixels).slice(0, CHANGES_TOLD);
  const others = difference.changes.length - largest.length;
  const places = [...largest.map((change) => placeOf(change, screen)), ...(others > 0 ? [`${others} more`] : [])];
  return `Differs from ${reference}: ${share}. Changed at ${places.join('; ')}. ${remedy}`;
}
