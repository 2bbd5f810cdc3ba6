import type { Screen, Scroller } from '#screen';

const DRAGS_REMEMBERED = 60;

/** The screens that recent drags left behind. A lazy list drops its rows, so only this knows where one was. */
export class ScrollTrail {
  private drags: { before: Screen; axis: Scroller['axis']; distance: number }[] = [];

  note(before: Screen, axis: Scroller['axis'], distance: number): void {
    this.drags = [{ before, axis, distance }, ...this.drags].slice(0, DRAGS_REMEMBERED);
  }

  /** Whether a screen that passes `test` lies back towards the start of the list that `now` shows. */
  isBehind(now: Screen, axis: Scroller['axis'], test: (screen: Screen) => boolean): boolean {
    let travelled = 0;
    for (const drag of this.drags) {
      if (drag.before.app.id !== now.app.id) return false;
      if (drag.axis !== axis) continue;
      travelled += drag.distance;
      if (test(drag.before)) return travelled > 0;
    }
    return false;
  }
}
