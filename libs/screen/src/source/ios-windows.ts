import type { Rect } from '#contract';
import { area, bottom, contains, fromEdges, intersect, overlaps } from '../geometry.js';
import type { Screen } from '../model.js';
import { isInput } from '../roles.js';
import { findNode, spans, type Node, type Tree } from './tree.js';

const SYSTEM_APPS = /^com\.apple\.(springboard|CoreAuthUI|LocalAuthenticationUIService)$/i;
const ASKS_FOR_BIOMETRICS = /^(face id|touch id( for .*)?|face not recogni[sz]ed|try face id again)$/i;
const ASKS_FOR_PASSCODE = /^(touch id or )?enter (iphone |ipad )?passcode/i;
const DISMISS_REGION = /^(PopoverDismissRegion|dismiss popup|dismiss context menu)$/i;

function says(node: Node, pattern: RegExp): boolean {
  return [node.name, node.text, node.label].some((words) => words !== undefined && pattern.test(words));
}

/** SpringBoard draws the lock screen, banners and the prompts for a face or a passcode. Its label is blank. */
export function readSpringBoard(
  root: Node,
  bounds: Rect,
  app: Screen['app'],
): Pick<Tree, 'app' | 'bySystem' | 'locked' | 'needsPerson'> {
  const shown = (pattern: RegExp): Node | undefined =>
    findNode(root, (node) => overlaps(node.frame, bounds) && says(node, pattern));
  const isSystem = SYSTEM_APPS.test(app.id ?? '') || app.name === 'SpringBoard' || root.name?.trim() === '';
  const locked = isSystem && shown(/^(lockscreen-date-view|proud-lock)$/) !== undefined;

  const banner = locked ? undefined : shown(/^NotificationShortLookView$/);
  if (banner && banner.frame.y < bounds.height / 5) {
    banner.part = 'banner';
    banner.role = 'button';
  }
  if (!isSystem) return { app, bySystem: false, locked };

  // The app in front is a card that fills the screen, and tells nothing of what the app shows.
  const card = shown(/^card:/);
  if (card && spans(card.frame, bounds)) card.part = 'chrome';
  const indicator = shown(/^Home indicator$/);
  if (indicator) indicator.part = 'chrome';

  const springBoard = { id: app.id, name: app.name ?? 'SpringBoard' };
  if (shown(ASKS_FOR_PASSCODE) ?? shown(/^Passcode field$/)) {
    return { app: springBoard, bySystem: true, locked, needsPerson: 'passcode' };
  }
  const biometrics = shown(ASKS_FOR_BIOMETRICS) ?? shown(/^authentication_ui$/);
  return { app: springBoard, bySystem: true, locked, needsPerson: biometrics && !locked ? 'biometrics' : undefined };
}

function hasContent(node: Node): boolean {
  if (node.part === 'chrome' || node.part === 'keyboard' || node.part === 'scrim') return false;
  if (node.text ?? node.label) return true;
  return (node.role !== undefined && node.role !== 'image') || node.children.some(hasContent);
}

/** Finds the keyboard's whole panel, and the screens and sheets that UIKit has presented over others. */
export function markPresentations(root: Node, bounds: Rect): void {
  markScrims(root);
  let contentBehind = false;
  for (const window of root.children) {
    widenKeyboard(window, bounds);
    // An app's first window holds its root view, then one view that fills the screen for each presentation.
    const layers = window.type === 'XCUIElementTypeWindow' ? window.children : [];
    for (const layer of layers) {
      if (!hasContent(layer)) continue;
      if (contentBehind && isPresentation(layer, bounds)) layer.part = 'sheet';
      contentBehind = true;
    }
    // A window with nothing to show, such as the one for text effects, lets every touch through.
    const isIdle = contentBehind && window.type === 'XCUIElementTypeWindow' && !hasContent(window);
    if (isIdle && !findNode(window, (node) => node.part === 'keyboard' || node.part === 'spinner')) {
      window.part = 'chrome';
    }
  }
}

function markScrims(node: Node): void {
  if (node.children.length === 0 && says(node, DISMISS_REGION)) node.part = 'scrim';
  node.children.forEach(markScrims);
}

function isPresentation(layer: Node, bounds: Rect): boolean {
  if (layer.part || !contains(layer.frame, bounds, 1)) return false;
  if (findNode(layer, ({ part }) => part === 'alert' || part === 'sheet' || part === 'banner' || part === 'keyboard')) {
    return false;
  }
  const [first, second] = firstBranch(layer).children;
  const dims = first && second && spans(first.frame, bounds) && !hasContent(first);
  const isPage = (node: Node): boolean =>
    (node.part === 'nav_bar' && overlaps(node.frame, bounds)) ||
    node.part === 'scrim' ||
    (node.scrolls !== undefined && area(intersect(node.frame, bounds)) > area(bounds) / 2 && hasContent(node));
  const panel = layerPanel(layer, bounds);
  return (dims === true && panel !== undefined) || findNode(layer, isPage) !== undefined;
}

function firstBranch(node: Node): Node {
  const [only, other] = node.children;
  return only && !other ? firstBranch(only) : node;
}

/** A toast or a floating button is too small to be what a presentation shows. */
function layerPanel(layer: Node, bounds: Rect): Node | undefined {
  const isLarge = (node: Node): boolean => area(intersect(node.frame, bounds)) > area(bounds) / 10;
  return firstBranch(layer).children.find((node) => isLarge(node) && hasContent(node));
}

/** The Keyboard node holds the keys alone. The suggestions above and the globe key below are in its ancestors. */
function widenKeyboard(node: Node, bounds: Rect): boolean {
  if (node.part !== 'keyboard') {
    const holder = node.children.find((child) => widenKeyboard(child, bounds));
    if (!holder) return false;
    const isAccessory = (inner: Node): boolean => inner.part === 'toolbar' || isInput(inner.role);
    if (node.frame.y < bounds.height / 4 || area(node.frame) === 0 || findNode(node, isAccessory)) return false;
    node.part = 'keyboard';
    holder.part = undefined;
  }
  const docked = node.frame.width > bounds.width * 0.7 && bottom(node.frame) > bounds.height * 0.85;
  if (docked) node.frame = fromEdges(0, node.frame.y, bounds.width, bounds.height);
  return true;
}
