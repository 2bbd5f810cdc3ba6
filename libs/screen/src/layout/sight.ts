import type { Point, Rect } from '#contract';
import { area, centre, contains, fromEdges, intersect, bottom, right, subtract } from '../geometry.js';
import type { Element } from '../model.js';
import { isControl, isInput } from '../roles.js';
import type { Tree } from '../source/tree.js';
import { quote } from '../text.js';
import { holds, type Box } from './boxes.js';
import type { Draft } from './drafts.js';
import { pageOf, shadesOver, type Layers } from './layers.js';
import type { Obstacle, Obstacles } from './obstacles.js';

export interface Scene {
  tree: Tree;
  layers: Layers;
  obstacles: Obstacles;
}

type View = Pick<Element, 'sight' | 'aim' | 'cover'>;

/**
 * `hides`: the element cannot be seen there. `takes`: it can be seen, but a touch goes elsewhere.
 * `may_take`: geometry cannot tell.
 */
type Effect = 'hides' | 'takes' | 'may_take';

/** A finger is not aimed at a remnant thinner than this. */
const NARROWEST_AIM = 8;
const THINNEST_SLIVER = 3;
const SWITCH_WIDTH = 52;
const DRAWER_DOUBT = 'the page, unless its side panel is open (the tree does not say)';

export function viewOf(draft: Draft, scene: Scene): View {
  const { box } = draft;
  const { layers } = scene;
  const page = pageOf(box, layers);
  const front = layers.modals.at(-1);
  if (front && page < layers.modals.length) {
    if (front.kind === 'alert') return { sight: 'behind_alert' };
    return { sight: 'covered', cover: { description: 'a sheet', frame: front.frame } };
  }
  if (!box.shown) return { sight: 'off_screen' };

  const shades = shadesOver(box, box.shown, layers);
  const unshaded = subtract([box.shown], framesOf(shades));
  const shown = box.shown;
  const deepest = shades.toSorted((a, b) => area(intersect(b.frame, shown)) - area(intersect(a.frame, shown)))[0];
  if (deepest && unshaded.length === 0) return { sight: deepest.sight };

  const effects: Record<Effect, Obstacle[]> = { hides: [], takes: [], may_take: [] };
  const { crowded } = scene.obstacles.over(shown, (obstacle) => {
    const effect = pageOf(obstacle.box, layers) === page ? effectOn(draft, shown, obstacle, scene.tree) : undefined;
    if (effect) effects[effect === 'hides' && !scene.tree.orderIsSure ? 'takes' : effect].push(obstacle);
    return effect !== undefined;
  });
  const seen = subtract(unshaded, framesOf(effects.hides));
  if (seen.length === 0) return { sight: 'covered', cover: coverAt(centre(shown), effects.hides) };

  if (box.drawer) return { sight: 'visible', cover: { description: DRAWER_DOUBT, frame: box.drawer.frame } };

  const reachable = reachableParts(draft, seen, scene.tree);
  const free = roomy(subtract(reachable, framesOf(effects.takes)), draft);
  const undoubted = subtract(free, framesOf(effects.may_take));
  const [sure] = roomy(undoubted, draft);
  // The phone calls an element hittable if any sliver of it is, so a sliver is the only place that answer vouches for.
  const best = sure ?? undoubted.find(({ width, height }) => Math.min(width, height) >= THINNEST_SLIVER) ?? free[0];
  if (!best) return { sight: 'visible', cover: reachable[0] && coverAt(centre(reachable[0]), effects.takes) };
  const aim = centre(best);
  if (crowded) return { sight: 'visible', aim, cover: { description: 'many other views', frame: shown } };
  return { sight: 'visible', aim, cover: sure ? undefined : coverAt(aim, effects.may_take) };
}

function framesOf(things: { frame: Rect }[]): Rect[] {
  return things.map(({ frame }) => frame);
}

function effectOn({ box, role, actor }: Draft, shown: Rect, obstacle: Obstacle, tree: Tree): Effect | undefined {
  const { box: other, control } = obstacle;
  if (holds(other, box) || holds(other, actor)) return undefined;
  if (other.drawer && other.drawer !== other) return undefined;
  if (holds(box, other)) return control && control.role !== 'view' ? 'takes' : undefined;
  if (box.bar && !other.bar && other.scroller) return undefined;
  if (other.order < box.order) {
    // Trees do not always list a floating button after the list that it floats over.
    const floats = control && box.scroller && !holds(box.scroller, other) && !contains(obstacle.frame, shown);
    // A row floats only if its whole list does.
    const floater = other.scroller && !holds(other.scroller, box) ? other.scroller : obstacle;
    return floats && area(floater.frame) < area(box.scroller?.frame) / 4 ? 'takes' : undefined;
  }
  if (obstacle.opaque) return 'hides';
  if (!control || control.role === 'view') return 'may_take';
  if (other.scroller && !holds(other.scroller, box) && !box.scroller) return 'may_take';
  if (!contains(obstacle.frame, shown, 2)) return 'takes';

  // A control without words may be a transparent touch area, and one over a text is often that text's own.
  const isSolid = saysSomething(control.box) && !isInput(control.role);
  if (isControl(role)) {
    if (isSolid) return 'hides';
    // Android says outright what takes touches. Over what takes none itself, or over a field, that is its touch area.
    const isOwnArea = actor.node.passive === true || isInput(role) || role === 'view';
    // Without the order of drawing, a much larger view is as likely to be its background.
    const isOnTop = tree.orderIsSure || area(obstacle.frame) < 2 * area(shown);
    return !tree.plainViewsTakeTouches && isOnTop && !isOwnArea && !control.actor.node.passive ? 'takes' : 'may_take';
  }
  return isSolid && other.scroller !== box.scroller ? 'hides' : undefined;
}

function saysSomething(box: Box): boolean {
  return (box.node.label ?? box.node.text) !== undefined || box.content > 1;
}

/** The parts that are seen, lie on the node that takes the touch, and are clear of the system's strips. */
function reachableParts({ box, actor, role }: Draft, seen: Rect[], tree: Tree): Rect[] {
  let target = actor.node.passive && area(actor.frame) === 0 ? box.frame : actor.frame;
  // SwiftUI's toggle is as wide as its row, and only the switch at its end takes the touch.
  if (role === 'switch' && tree.plainViewsTakeTouches && target.width > 3 * SWITCH_WIDTH) {
    target = fromEdges(right(target) - SWITCH_WIDTH - 16, target.y, right(target) - 16, bottom(target));
  }
  const strips = [tree.gestureStrip, box.scroller && tree.statusStrip].filter((strip) => strip !== undefined);
  return subtract(
    seen.flatMap((piece) => intersect(piece, target) ?? []),
    strips,
  );
}

function roomy(pieces: Rect[], { actor }: Draft): Rect[] {
  const width = Math.min(NARROWEST_AIM, actor.frame.width / 2);
  const height = Math.min(NARROWEST_AIM, actor.frame.height / 2);
  return pieces.filter((piece) => piece.width >= width && piece.height >= height);
}

function coverAt(point: Point, obstacles: Obstacle[]): Element['cover'] {
  const obstacle = obstacles.find(({ frame }) => contains(frame, point)) ?? obstacles[0];
  if (!obstacle) return undefined;
  const { label, text, id, part } = obstacle.box.node;
  if (part === 'drawer') return { description: 'a side panel that may be open', frame: obstacle.frame };
  const name = label ?? text ?? id;
  const kind = obstacle.control?.role ?? (obstacle.opaque ? 'sheet' : 'view');
  return { description: name ? `${kind} ${quote(name)}` : `an unlabelled ${kind}`, frame: obstacle.frame };
}
