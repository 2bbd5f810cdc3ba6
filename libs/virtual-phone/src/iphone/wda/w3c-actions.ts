import { z } from 'zod';
import { centre, type Point } from '../../model/geometry.js';
import { Stroke } from '../../model/stroke.js';
import type { Element } from '../tree/element.js';
import { WdaError } from './errors.js';
import { W3C_ELEMENT } from './session.js';

const Item = z.object({
  type: z.enum(['pointerMove', 'pointerDown', 'pointerUp', 'pause']),
  duration: z.number().nonnegative().default(0),
  x: z.number().optional(),
  y: z.number().optional(),
  origin: z.union([z.string(), z.record(z.string(), z.string())]).default('viewport'),
});
type Item = z.output<typeof Item>;

const Finger = z.object({
  id: z.string().min(1),
  type: z.literal('pointer', "The virtual iPhone supports only actions of the 'pointer' type"),
  parameters: z.object({ pointerType: z.literal('touch', "Only pointer type 'touch' is supported") }),
  actions: z.array(Item),
});

type FindElement = (uuid: string) => Promise<Element>;

async function destination({ x, y, origin }: Item, from: Point | undefined, find: FindElement): Promise<Point> {
  if ((x === undefined) !== (y === undefined) || (origin === 'viewport' && x === undefined)) {
    throw new Error("Both 'x' and 'y' options should be set for 'pointerMove' action item");
  }
  const offset = (base: Point): Point => ({ x: base.x + (x ?? 0), y: base.y + (y ?? 0) });
  if (origin === 'viewport') return offset({ x: 0, y: 0 });
  if (origin === 'pointer') {
    if (!from)
      throw new Error("There is no previous item for 'pointerMove' action item, however origin is set to 'pointer'");
    return offset(from);
  }
  const element = await find(typeof origin === 'string' ? origin : (origin[W3C_ELEMENT] ?? origin.ELEMENT ?? ''));
  return x === undefined ? element.hitPoint : offset(centre(element.frame));
}

/**
 * Follows FBW3CActionsSynthesizer.m, which departs from the standard: a finger's first move already touches the
 * glass, and only a pointerDown straight after it joins that touch. A pause in between makes two touches.
 */
async function strokesOfFinger(items: Item[], find: FindElement): Promise<Stroke[]> {
  const strokes: Stroke[] = [];
  let position: Point | undefined;
  let down: Stroke | undefined;
  let justLanded = false;
  let t = 0;
  for (const item of items) {
    const joinsFirstMove = justLanded;
    justLanded = false;
    if (item.type === 'pointerMove') {
      const to = await destination(item, position, find);
      if (position) down?.add({ ...position, t }).add({ ...to, t: t + item.duration });
      else strokes.push((down = new Stroke({ ...to, t: t + item.duration })));
      justLanded = !position;
      position = to;
    } else if (item.type !== 'pause') {
      if (!position) throw new Error(`The '${item.type}' action item must be preceded by pointerMove item`);
      if (item.type === 'pointerUp') {
        down?.add({ ...position, t });
        down = undefined;
      } else if (!joinsFirstMove) {
        down = new Stroke({ ...position, t });
        strokes.push(down);
      }
    }
    t += item.duration;
  }
  return strokes;
}

export async function strokesOf(body: unknown, find: FindElement): Promise<Stroke[]> {
  const request = z.object({ actions: z.array(Finger) }).safeParse(body);
  if (!request.success) throw new WdaError('unknown error', z.prettifyError(request.error));
  const fingers = request.data.actions;
  if (new Set(fingers.map(({ id }) => id)).size < fingers.length) throw new Error('Action id is not unique');
  const strokes: Stroke[] = [];
  for (const { actions } of fingers) strokes.push(...(await strokesOfFinger(actions, find)));
  return strokes;
}
