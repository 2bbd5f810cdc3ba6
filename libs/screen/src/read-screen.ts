import { createHash } from 'node:crypto';
import { describeElement } from './answer/element.js';
import { headerLines } from './answer/listing.js';
import { placeBoxes, type Box } from './layout/boxes.js';
import { linkCompanions } from './layout/companions.js';
import { draftElements, type Draft } from './layout/drafts.js';
import { findLandmarks } from './layout/landmarks.js';
import { findLayers, pageOf } from './layout/layers.js';
import { Obstacles } from './layout/obstacles.js';
import { measureScrollers } from './layout/scrollers.js';
import { viewOf, type Scene } from './layout/sight.js';
import { viewsOf } from './layout/views.js';
import { wordingOf } from './layout/wording.js';
import type { Element, Screen, ScreenFacts, Scroller, View } from './model.js';
import { isField, isInput } from './roles.js';
import { readAndroid } from './source/android.js';
import { readIos } from './source/ios.js';
import { parseSource } from './source/parse.js';

const MOST_NESTED_SCROLLERS = 8;

/** Reads a page source of any dialect. Throws `SourceError` when it is none. */
export function readScreen(source: string, facts: ScreenFacts = {}): Screen {
  const raw = parseSource(source);
  const tree = raw.tag === 'hierarchy' ? readAndroid(raw, facts) : readIos(raw, facts);
  const boxes = placeBoxes(tree);
  const { drafts, regions } = draftElements(boxes[0], tree.bounds);
  const scene: Scene = { tree, layers: findLayers(boxes, tree), obstacles: new Obstacles(boxes, drafts, tree) };
  const scrollers = measureScrollers(boxes, scene);
  const made = new Map(drafts.map((draft) => [draft, toElement(draft, scene, scrollers)]));
  linkCompanions(made);

  let madeRegions: Element[] | undefined;
  let views: View[] | undefined;
  const nativeScale = raw.tag === 'hierarchy' ? (facts.scale ?? 1) : undefined;
  const screen: Screen = {
    app: tree.app,
    otherApps: tree.otherApps,
    size: { width: tree.bounds.width, height: tree.bounds.height },
    elements: [...made.values()],
    // Few calls need them, and on Android there are more of them than of elements.
    get regions() {
      return (madeRegions ??= regions.map((draft) => toElement(draft, scene, scrollers)));
    },
    views: () => (views ??= viewsOf(boxes[0], made, (draft) => toElement(draft, scene, scrollers), nativeScale)),
    nativeScale,
    scrollers: [...scrollers.values()],
    statusBar: tree.statusStrip,
    locked: tree.locked,
    needsPerson: tree.needsPerson,
    ...findLandmarks(boxes, made, scene),
    fingerprint: '',
  };
  screen.fingerprint = fingerprintOf(screen);
  return screen;
}

function toElement(draft: Draft, scene: Scene, scrollers: Map<Box, Scroller>): Element {
  const { box, actor, role } = draft;
  const around: Scroller[] = [];
  for (let list = box.scroller; list && around.length < MOST_NESTED_SCROLLERS; list = list.scroller) {
    const scroller = scrollers.get(list);
    if (scroller) around.push(scroller);
  }
  return {
    role,
    ...wordingOf(draft),
    value: isField(role) ? actor.node.value : undefined,
    placeholder: isInput(role) ? actor.node.text : undefined,
    multiline: actor.node.multiline,
    checked: actor.node.checked,
    enabled: box.node.enabled && actor.node.enabled,
    selected: role !== 'text' && (box.node.selected || actor.node.selected),
    focused: box.node.focused || actor.node.focused,
    frame: box.frame,
    ...viewOf(draft, scene),
    scrollers: around,
    native: { type: actor.node.type, name: actor.node.name, frame: actor.frame },
    page: pageOf(box, scene.layers),
    row: [],
    recycled: box.item !== undefined,
  };
}

function fingerprintOf(screen: Screen): string {
  const lines = screen.elements
    .filter(({ sight }) => sight === 'visible')
    .map((element) => describeElement(element, undefined, { detail: true }) + (element.value ?? ''));
  const size = `${screen.size.width}x${screen.size.height} ${screen.keyboard?.frame.y} ${screen.banner?.frame.y}`;
  return createHash('sha1')
    .update([size, ...headerLines(screen), ...lines].join('\n'))
    .digest('base64url');
}
