import { contains, distance, rect, type Point, type Rect } from './geometry.js';
import { nameOf, now, type TouchOutcome, type TouchRecord } from './log.js';
import type { Phone } from './phone.js';
import { closest, type Placed } from './scene.js';
import type { Scroller } from './scroller.js';
import { SLOP, type Stroke } from './stroke.js';
import { isControl } from './view.js';

const HOLD_MS = 500;
const DOUBLE_TAP_MS = 300;
const HIGHLIGHT_MS = 120;
const FRAME_MS = 16;
const BACK_EDGE = 20;
/** How far a swipe from an edge must go to count. */
const EDGE_SWIPE = 60;

/** Who took a touch, and what came of it. */
interface Result {
  taker?: Placed;
  outcome: TouchOutcome;
}

/** The status bar and the gesture strip, where touches go to the system. */
export function systemAreas(phone: Phone): Rect[] {
  const { width, height, safe } = phone.display;
  return [rect(0, 0, width, safe.top), rect(0, height - safe.bottom, width, safe.bottom)];
}

/** Plays a whole gesture. Strokes that overlap in time are a pinch; others follow one another. */
export async function performGesture(phone: Phone, strokes: Stroke[]): Promise<void> {
  const waiting = strokes.toSorted((a, b) => a.first.t - b.first.t);
  let clock = 0;
  for (let stroke = waiting.shift(); stroke; stroke = waiting.shift()) {
    await phone.timeline.spend(stroke.first.t - clock);
    const touch = new Touch(phone, stroke);
    const partner = waiting[0] && touch.pairsWith(waiting[0]) ? waiting.shift() : undefined;
    await touch.play(partner);
    clock = (partner ?? stroke).last.t;
  }
}

function local(placed: Placed, point: Point): Point {
  return { x: point.x - placed.frame.x, y: point.y - placed.frame.y };
}

/** A finger that has just landed. What it landed on is decided now, as on a real screen. */
class Touch {
  private readonly point: Point;
  private readonly target?: Placed;
  private readonly refusal?: TouchOutcome;

  constructor(
    private readonly phone: Phone,
    private readonly stroke: Stroke,
  ) {
    this.point = { x: stroke.first.x, y: stroke.first.y };
    this.target = phone.scene().hit(this.point);
    this.refusal = this.findRefusal();
  }

  pairsWith(next: Stroke): boolean {
    const gap = next.first.t - this.stroke.last.t;
    if (gap < 0) return true;
    const secondTap = !this.stroke.moves && !next.moves && distance(this.point, next.first) < 4 * SLOP;
    return secondTap && gap < DOUBLE_TAP_MS && this.target?.view.onDoubleTap !== undefined;
  }

  async play(partner: Stroke | undefined): Promise<void> {
    const { stroke } = this;
    if (partner && partner.first.t < stroke.last.t) await this.pinch(partner);
    else if (stroke.moves) await this.swipe();
    else if (partner) await this.press('double_tap', partner.last.t - stroke.first.t);
    else await this.press(stroke.ms >= HOLD_MS ? 'long_press' : 'tap', stroke.ms);
    this.phone.timeline.changed();
  }

  private findRefusal(): TouchOutcome | undefined {
    const { phone } = this;
    if (systemAreas(phone).some((area) => contains(area, this.point))) return 'system_gesture';
    if (closest(this.target, (view) => view.system === true) && phone.front) return undefined;
    if (phone.front?.frozen) return 'frozen';
    if (phone.transition?.running || phone.front?.navigation?.animation.running) return 'in_transition';
    return undefined;
  }

  private async press(kind: 'tap' | 'double_tap' | 'long_press', ms: number): Promise<void> {
    const { target, phone } = this;
    const glider = closest(target, (view) => view.scroller?.gliding === true);
    if (this.refusal || !target || target.view.disabled || glider) {
      const stops = !this.refusal && glider?.view.scroller;
      if (stops) stops.moveTo(stops.offset);
      await phone.timeline.spend(ms);
      const outcome = this.refusal ?? (target ? 'disabled' : 'ignored');
      this.record({ kind }, stops ? { taker: glider, outcome: 'stopped_scroll' } : { taker: target, outcome });
      return;
    }

    if (isControl(target.view) && !target.view.input) this.highlight(target, ms);
    await phone.timeline.spend(ms);
    const { onTap, onHold, onDoubleTap } = target.view;
    const tap = onTap && ((): void => onTap(local(target, this.point)));
    const handler = { tap, double_tap: onDoubleTap, long_press: onHold ?? tap }[kind];
    this.record({ kind }, { taker: target, outcome: handler ? 'handled' : 'ignored' });
    if (handler) handler();
    // Apps commonly close the keyboard when their background is tapped.
    else if (!isControl(target.view) && target.view.role !== 'keyboard') phone.front?.setFocus(undefined);
  }

  private highlight({ key }: Placed, ms: number): void {
    const { phone } = this;
    if (!phone.timeline.animated) return;
    phone.pressed = key;
    phone.timeline.changed();
    phone.timeline.after(ms + HIGHLIGHT_MS, () => {
      if (phone.pressed === key) phone.pressed = undefined;
    });
  }

  private async swipe(): Promise<void> {
    const { last, releaseVelocity } = this.stroke;
    const to = { x: last.x, y: last.y };
    const velocity = Math.round(Math.hypot(releaseVelocity.x, releaseVelocity.y) * 1000);
    const axis = Math.abs(to.x - this.point.x) > Math.abs(to.y - this.point.y) ? 'x' : 'y';
    const edgeAction = this.edgeAction(axis, to);
    const taker = closest(this.target, (view) => view.onDrag !== undefined || view.scroller?.axis === axis);
    const details = { kind: 'swipe', to, velocity } as const;
    const scroller = this.refusal || edgeAction ? undefined : taker?.view.scroller;

    if (scroller) await this.drag(scroller);
    else await this.phone.timeline.spend(this.stroke.ms);

    if (edgeAction) {
      this.record(details, { outcome: 'system_gesture' });
      edgeAction();
    } else if (this.refusal || !taker) {
      this.record(details, { taker: this.target, outcome: this.refusal ?? 'ignored' });
    } else {
      this.record(details, { taker, outcome: 'handled' });
      scroller?.fling(-releaseVelocity[axis]);
      taker.view.onDrag?.(local(taker, this.point), local(taker, to));
    }
  }

  private edgeAction(axis: 'x' | 'y', to: Point): (() => void) | undefined {
    const { phone, point } = this;
    if (this.refusal === 'system_gesture' && point.y - to.y > EDGE_SWIPE) {
      return () => (phone.locked ? phone.dismissLock() : phone.goHome());
    }
    const run = phone.front;
    const onPage = closest(this.target, (view) => view.role === 'page');
    const fromEdge = axis === 'x' && point.x < BACK_EDGE && to.x - point.x > EDGE_SWIPE;
    return fromEdge && onPage && !this.refusal && run && run.stack.length > 1 ? () => run.pop() : undefined;
  }

  /** The content follows the finger, less the distance it took to tell a drag from a tap. */
  private async drag(scroller: Scroller): Promise<void> {
    const { stroke, phone } = this;
    const origin = scroller.offset;
    const follow = (finger: Point): void => {
      const travel = finger[scroller.axis] - stroke.first[scroller.axis];
      scroller.moveTo(origin - Math.sign(travel) * Math.max(Math.abs(travel) - SLOP, 0));
    };
    const start = now();
    while (phone.timeline.animated && now() - start < stroke.ms) {
      follow(stroke.at(stroke.first.t + now() - start));
      await phone.timeline.spend(Math.min(FRAME_MS, start + stroke.ms - now()));
    }
    follow(stroke.last);
  }

  private async pinch(partner: Stroke): Promise<void> {
    const { stroke } = this;
    await this.phone.timeline.spend(Math.max(stroke.last.t, partner.last.t) - stroke.first.t);
    const scale = distance(stroke.last, partner.last) / Math.max(distance(stroke.first, partner.first), 1);
    const taker = closest(this.target, (view) => view.onPinch !== undefined);
    const outcome = this.refusal ?? (taker ? 'handled' : 'ignored');
    this.record({ kind: 'pinch', scale }, { taker: taker ?? this.target, outcome });
    if (outcome === 'handled') taker?.view.onPinch?.(scale);
  }

  private record(details: Pick<TouchRecord, 'kind' | 'to' | 'velocity' | 'scale'>, { taker, outcome }: Result): void {
    const background = taker && ['page', 'list', 'scroll', 'window'].includes(taker.view.role);
    const nobody = !taker || outcome === 'system_gesture' || (background && outcome === 'ignored');
    this.phone.log.record({
      type: 'touch',
      ...details,
      point: this.point,
      view: nobody ? null : nameOf(taker),
      outcome,
    });
  }
}
