// What a picture of a screen may show.
import type { Rect } from '#contract';
import type { Element, Screen } from '#screen';
import type { Phone } from '../phone.js';
import { LONGEST_TRANSITION_MS } from '../seeing/settling.js';
import { wordsOn } from './secrets.js';

/** As far down as an iPhone's Dynamic Island reaches. */
const STATUS_BAR_SHARE = 0.063;
/** In points. The row of suggestions repeats what was typed, and a tree may not count it as the keyboard. */
const SUGGESTIONS_HEIGHT = 50;

/** Whether a picture could show something that the lease may not see, at a moment that no tree told of. */
export function isGuarded({ scope, secrets }: Phone): boolean {
  return scope.isLimited || secrets.exist;
}

/** Why no picture of this screen may leave, masked or not. */
export function objection({ scope, secrets }: Phone, screen: Screen): string | undefined {
  if (!scope.allowsPicture(screen)) return 'No picture: it would show another app.';
  const mayShowSecret = secrets.isBeingTyped || secrets.unseenIn.has(screen.app.id);
  return mayShowSecret ? 'No picture: it could show a secret that the tree does not.' : undefined;
}

/** Other apps put their icons, names and live activities there. */
function statusBarOf({ size, elements }: Screen): Rect {
  const tops = elements.filter(({ sight, frame }) => sight === 'visible' && frame.y > 0).map(({ frame }) => frame.y);
  const height = tops.reduce((least, top) => Math.min(least, top), size.height * STATUS_BAR_SHARE);
  return { x: 0, y: 0, width: size.width, height: Math.max(height, (size.height * STATUS_BAR_SHARE) / 2) };
}

/** The parts to paint over. An element that is covered counts, since sheets, bars and alerts let it shine through. */
export function masksOn({ scope, secrets }: Phone, screen: Screen): Rect[] {
  // A password field shows its newest character for a moment.
  const holdsSecret = (element: Element): boolean =>
    (secrets.exist && element.role === 'password' && element.value !== undefined) ||
    wordsOn(element).some((text) => secrets.areIn(text));
  const isMasked = (element: Element): boolean =>
    holdsSecret(element) || wordsOn(element).some((text) => secrets.mask(text) !== text);

  const masks = screen.elements.filter(isMasked).flatMap(({ frame, textFrames }) => [frame, ...textFrames]);
  const keys = screen.keyboard?.frame;
  if (keys && screen.elements.some((element) => element.role === 'input' && holdsSecret(element))) {
    masks.push({ ...keys, y: keys.y - SUGGESTIONS_HEIGHT, height: keys.height + SUGGESTIONS_HEIGHT });
  }
  return scope.isLimited ? [...masks, statusBarOf(screen)] : masks;
}

/** Tells when the screens that are read have shown one app, with the same masks, for longer than any transition. */
export class Steadiness {
  private state?: string;
  private since = Infinity;

  note(screen: Screen, masks: Rect[]): void {
    const state = JSON.stringify([screen.app.id, screen.size, masks]);
    if (state !== this.state) this.since = performance.now();
    this.state = state;
  }

  forget(): void {
    this.state = undefined;
    this.since = Infinity;
  }

  /** Whether a picture taken at that time can hold nothing of an earlier screen. */
  vouchesFor(takenAt: number): boolean {
    return takenAt - this.since >= LONGEST_TRANSITION_MS;
  }
}
