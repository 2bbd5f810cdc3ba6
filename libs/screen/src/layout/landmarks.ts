import type { Point, Rect } from '#contract';
import { area, bottom, centre, contains, intersect, overlaps, subtract } from '../geometry.js';
import type { Alert, Element, Page, Screen } from '../model.js';
import { isControl, isField } from '../roles.js';
import { findNode, spans } from '../source/tree.js';
import type { Box } from './boxes.js';
import type { Draft } from './drafts.js';
import { pageOf, type Modal } from './layers.js';
import type { Scene } from './sight.js';
import { findBack, namesOf } from './way-back.js';

type Landmarks = Pick<
  Screen,
  'pages' | 'title' | 'back' | 'alert' | 'sheet' | 'keyboard' | 'banner' | 'loading' | 'blind'
>;

/** Words for leaving without committing to anything, best first. */
const CLOSE_NAMES = ['close', 'cancel', 'dismiss', 'not now', 'done'];
const HIDE_KEY = /^(hide keyboard|dismiss( keyboard)?)$/i;
const BLIND_SHARE = 0.4;

export function findLandmarks(boxes: Box[], made: Map<Draft, Element>, scene: Scene): Landmarks {
  const { layers } = scene;
  const elements = [...made.values()];
  const visible = elements.filter(({ sight }) => sight === 'visible');
  const inNavBar = [...made].filter(([{ box }]) => box.bar?.node.part === 'nav_bar' && box.shown);
  const pages = [undefined, ...layers.modals].map((modal, index): Page => {
    const candidates = modal?.kind === 'alert' ? elements : inNavBar.map(([, element]) => element);
    const heading = candidates.find(({ page, role }) => page === index && role === 'text');
    return { kind: modal?.kind ?? 'base', title: heading?.texts[0] };
  });
  const front = layers.modals.at(-1);
  const shade = (sight: string): (typeof layers.shades)[number] | undefined =>
    layers.shades.findLast((candidate) => candidate.sight === sight);
  const keyboard = shade('under_keyboard');
  const banner = shade('under_banner');
  const sheet = front?.kind === 'alert' ? undefined : front;
  const frontElements = elements.filter(({ page }) => page === layers.modals.length);
  return {
    pages,
    title: pages.findLast(({ kind }) => kind !== 'alert')?.title,
    back: findBack(made, scene.tree.bounds),
    alert: front?.kind === 'alert' ? readAlert(frontElements, scene.tree.bySystem) : undefined,
    sheet: sheet && readSheet(sheet, visible, scene),
    keyboard: keyboard && { frame: keyboard.frame, hide: findHideKey(keyboard.box, visible) },
    banner: banner && { frame: banner.frame },
    loading: boxes.some((box) => box.node.part === 'spinner' && box.shown && pageOf(box, layers) === pages.length - 1),
    blind: findBlindSpot(boxes, made, scene),
  };
}

function readAlert(elements: Element[], bySystem: boolean): Alert {
  const [title = '', ...rest] = elements.filter(({ role }) => role === 'text').flatMap(({ texts }) => texts);
  return {
    title,
    message: rest.length > 0 ? rest.join('\n') : undefined,
    buttons: elements.filter(({ role }) => isControl(role) && !isField(role)),
    bySystem,
  };
}

function readSheet({ frame, scrim }: Modal, visible: Element[], { tree, layers }: Scene): Screen['sheet'] {
  const buttons = visible.filter(({ role, enabled, cover }) => role === 'button' && enabled && !cover);
  const close = CLOSE_NAMES.map((name) => buttons.find((button) => namesOf(button).includes(name))).find(Boolean);
  const keyboards = layers.shades.filter(({ sight }) => sight === 'under_keyboard');
  const taken = [frame, tree.gestureStrip, tree.statusStrip, ...[...keyboards, ...visible].map((it) => it.frame)];
  const holes = taken.filter((hole) => hole !== undefined);
  const spot = subtract([scrim ?? tree.bounds], holes).find(({ width, height }) => Math.min(width, height) >= 24);
  // A presentation that fills the screen is a page like any other.
  if (contains(frame, tree.bounds, 2) && !scrim) return undefined;
  return { frame, close, outside: spot && centre(spot) };
}

/** The return key may say "Done" too, but it submits. A Done button in the bar above the keys does not. */
function findHideKey(keyboard: Box, visible: Element[]): Point | undefined {
  const key = findNode(keyboard.node, ({ label, frame }) => area(frame) > 0 && HIDE_KEY.test(label ?? ''));
  if (key) return centre(key.frame);
  return visible.find(
    (element) =>
      element.role === 'button' &&
      element.scrollers.length === 0 &&
      element.native.type === 'XCUIElementTypeButton' &&
      Math.abs(keyboard.frame.y - bottom(element.frame)) < 16 &&
      namesOf(element).includes('done'),
  )?.aim;
}

function findBlindSpot(boxes: Box[], made: Map<Draft, Element>, { tree, layers }: Scene): Screen['blind'] {
  if (tree.broken) return { reason: 'broken', frame: tree.bounds };
  const visible = [...made].filter(([, { sight }]) => sight === 'visible');
  if (visible.length === 0) return { reason: 'empty', frame: tree.bounds };
  if (layers.modals.length > 0 || tree.locked || layers.shades.some(({ sight }) => sight === 'under_banner')) {
    return undefined;
  }
  const content = visible.filter(([{ box }]) => !box.bar).map(([{ box }]) => box);
  const canvases = boxes.filter((box) => {
    const { part, role, scrolls, type } = box.node;
    if (area(box.shown) < area(tree.bounds) * BLIND_SHARE) return false;
    if (part === 'surface') return box.children.every((child) => child.content === 0);
    const isPlain = /(Other|\.View)$/.test(type) && !part && !role && !scrolls && !box.scroller;
    return isPlain && box.children.length === 0;
  });
  const bareParts = canvases.slice(-8).map((box) => {
    const shown = intersect(box.frame, tree.bounds);
    if (box.node.part === 'surface') return shown && barePartOf(shown, content, tree.bounds);
    const inner = { ...box.frame, y: box.frame.y + 2, height: box.frame.height - 4 };
    const isBackground = spans(box.frame, tree.bounds) && boxes.some((other) => other.node.scrolls);
    return isBackground || content.some((other) => other !== box && overlaps(other.frame, inner)) ? undefined : shown;
  });
  const frame = bareParts.find(Boolean);
  return frame && { reason: 'empty', frame };
}

/** The largest part of a surface that has nothing listed over it. What is as large as the surface only names it. */
function barePartOf(surface: Rect, content: Box[], bounds: Rect): Rect | undefined {
  const over = content.map(({ frame }) => frame).filter((frame) => !spans(frame, surface));
  return subtract([surface], over).find((part) => area(part) >= area(bounds) * BLIND_SHARE);
}
