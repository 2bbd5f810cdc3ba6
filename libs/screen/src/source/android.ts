import type { Rect, Size } from '#contract';
import { area, bottom, fromEdges, NOWHERE, onOneLine, right } from '../geometry.js';
import type { Role, ScreenFacts } from '../model.js';
import { isControl, isInput, isToggle } from '../roles.js';
import { nonBlank } from '../text.js';
import { markStacks } from './android-stacks.js';
import { arrangeWindows } from './android-windows.js';
import type { RawNode } from './parse.js';
import { fillInput, findNode, plainNode, toCoordinate, type Node, type Part, type Tree } from './tree.js';

const CLASS_ROLES: [RegExp, Role][] = [
  [/EditText$|AutoCompleteTextView$/, 'input'],
  [/Switch(Compat|Material)?$|ToggleButton$/, 'switch'],
  [/CheckBox$|CheckedTextView$/, 'checkbox'],
  [/RadioButton$/, 'radio'],
  [/SeekBar$|RatingBar$|Slider$/, 'slider'],
  [/Spinner$/, 'picker'],
  [/Button$/, 'button'],
  [/(ActionBar[$.]Tab|TabView)$/, 'tab'],
  [/Image(View)?$/, 'image'],
];

const ID_PARTS: [RegExp, Part][] = [
  [/^(statusBarBackground|navigationBarBackground)$/, 'chrome'],
  [/^(action_bar|(\w+_)?toolbar|topAppBar)$/, 'nav_bar'],
  [/^touch_outside$/, 'scrim'],
  [/^design_bottom_sheet$/, 'sheet'],
];

/** An AdapterView takes the touches for its rows, which do not say that they are clickable. */
const ADAPTER_VIEW = /\.(ListView|GridView|ExpandableListView)$/;
const RECYCLER = /(RecyclerView|ListView|GridView|ViewPager2?)$/;
/** Flutter's and Compose's labels for the dimmed area around a sheet or drawer. */
const SCRIM_LABEL = /^(Scrim|Close sheet|Close navigation menu|Dismiss menu)$/;
/** The usual pixels per point, by the shorter side of the screen. Others are taken to be 400 points wide. */
const USUAL_SCALES = new Map([
  [480, 1.5],
  [720, 2],
  [1080, 2.625],
  [1440, 3.5],
]);
const GESTURE_BAR_HEIGHT = 24;
/** The tallest usual: upright, it holds the camera's cutout. */
const STATUS_BAR_HEIGHT = { upright: 52, turned: 32 };
const ITEM_GAP = 24;

export function readAndroid(raw: RawNode, facts: ScreenFacts): Tree {
  const pixels = estimatePixels(raw);
  const scale = facts.scale ?? estimateScale(pixels, facts.size);
  const size = facts.size ?? { width: pixels.width / scale, height: pixels.height / scale };
  const bounds = { x: 0, y: 0, ...size };
  const windows = raw.children.map((child) => ({
    node: toNode(child, scale, false),
    app: child.attributes.package,
  }));
  const { nodes, appId, ...system } = arrangeWindows(windows, bounds, facts.size !== undefined);
  const root = plainNode('hierarchy', bounds, nodes);
  const orderIsSure = raw.children[0]?.attributes['drawing-order'] !== undefined;
  for (const window of nodes) markStacks(window, bounds, orderIsSure);
  const id = appId ?? facts.app?.id;
  const name = (facts.app?.id ?? id) === id ? facts.app?.name : undefined;
  const framed = (barId: string): Rect | undefined =>
    findNode(root, (node) => node.id === barId && area(node.frame) > 0)?.frame;
  // An estimated size may already leave the bar out. It surely does not on a screen as tall as this.
  const reachesBottom = facts.size !== undefined || size.height > 2.1 * size.width;
  const gestureBar = fromEdges(0, size.height - GESTURE_BAR_HEIGHT, size.width, size.height);
  return {
    root,
    bounds,
    app: { id, name },
    ...system,
    gestureStrip: framed('navigationBarBackground') ?? (reachesBottom ? gestureBar : undefined),
    // An app that draws from edge to edge, as all do from Android 15, does not say where the status bar is.
    statusStrip:
      framed('statusBarBackground') ??
      fromEdges(0, 0, size.width, STATUS_BAR_HEIGHT[size.height > size.width ? 'upright' : 'turned']),
    plainViewsTakeTouches: false,
    orderIsSure,
    broken: false,
  };
}

/** A node that is scrolled out of its list has its edges crossed, and so no area. */
function readBounds({ attributes }: RawNode, scale: number): Rect {
  const edges = /^\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]$/.exec(attributes.bounds ?? '');
  if (!edges || attributes.displayed === 'false') return NOWHERE;
  const edge = (index: number): number => toCoordinate(edges[index]) / scale;
  return fromEdges(edge(1), edge(2), edge(3), edge(4));
}

/** A dump holds no screen size, and its window may be a dialog or a menu: take the least screen that holds it. */
function estimatePixels(raw: RawNode): Size {
  let width = toCoordinate(raw.attributes.width);
  let height = toCoordinate(raw.attributes.height);
  const stated = width > 0 && height > 0;
  for (const window of raw.children) {
    const frame = readBounds(window, 1);
    width = Math.max(width, right(frame));
    height = Math.max(height, bottom(frame));
    if (stated || (frame.x === 0 && frame.y === 0)) continue;
    width = [...USUAL_SCALES.keys()].find((usual) => usual >= width) ?? width;
    height = Math.max(height, (width * 16) / 9);
  }
  return width > 0 && height > 0 ? { width, height } : { width: 1080, height: 1920 };
}

function estimateScale(pixels: Size, points: Size | undefined): number {
  if (points) return pixels.width / points.width;
  const shorter = Math.min(pixels.width, pixels.height);
  const isTablet = shorter > 1440;
  return USUAL_SCALES.get(shorter) ?? (isTablet ? 2 : Math.max(1, shorter / 400));
}

/** Children are listed by position. Where the source says in which order they are drawn, that order is used. */
function inDrawingOrder(children: RawNode[]): RawNode[] {
  const order = (child: RawNode): number => Number(child.attributes['drawing-order']);
  return children.every((child) => order(child) > 0) ? children.toSorted((a, b) => order(a) - order(b)) : children;
}

function toNode(raw: RawNode, scale: number, inWeb: boolean): Node {
  const { attributes } = raw;
  const is = (flag: string): boolean => attributes[flag] === 'true';
  const type = attributes.class ?? raw.tag;
  const isWeb = type.endsWith('WebView');
  const children = inDrawingOrder(raw.children).map((child) => toNode(child, scale, inWeb || isWeb));
  const node = plainNode(type, readBounds(raw, scale), children);
  node.name = nonBlank(attributes['resource-id']);
  node.id = node.name?.includes('resource_name_obfuscated') ? undefined : node.name?.replace(/^[\w.]*:id\//, '');
  node.text = nonBlank(attributes.text);
  node.label = nonBlank(attributes['content-desc']);
  node.enabled = attributes.enabled !== 'false';
  node.selected = is('selected');
  node.focused = is('focused');
  node.part = partOf(node);

  const takesTouch = is('clickable') || is('long-clickable');
  const scrolls = is('scrollable') || RECYCLER.test(type) || type.endsWith('ScrollView');
  node.role = CLASS_ROLES.find(([pattern]) => pattern.test(type))?.[1];
  const isList = scrolls && !node.role && !(takesTouch && node.label && !RECYCLER.test(type) && !isWeb);
  if (isList && (is('scrollable') || !inWeb)) readScroller(node, is('scrollable'));
  if (is('password') && (node.role === 'input' || children.length === 0)) node.role = 'password';
  else if (is('checkable') && !isToggle(node.role) && !type.endsWith('ImageButton')) node.role = 'checkbox';
  // Compose and Material take the click action away from the tab that is selected.
  else if (node.selected && is('focusable') && !is('clickable') && !node.role && !isList) node.role = 'tab';
  else if (takesTouch && !isControl(node.role) && !isList && !isWeb) node.role = 'button';
  node.passive = isControl(node.role) && !takesTouch && (node.role === 'button' || isToggle(node.role));

  readContent(node, attributes);
  if (!node.role && !node.part && node.text) node.role = 'text';
  if (!node.role && node.label && children.length === 0 && !isList) node.role = 'text';
  readWheel(node);
  if (ADAPTER_VIEW.test(type) && !inWeb) children.forEach(markAdapterRow);
  if (node.scrolls) children.forEach((child) => markRow(child, node.frame));
  // Selection is handed down to a tab's icon and caption, which are no tabs of their own.
  if (node.role === 'tab') children.forEach(unmarkTab);
  else if (children.some((child) => child.role === 'tab' && child.selected)) children.forEach(markTab);
  if (type.endsWith('DrawerLayout')) children.slice(1).forEach((child) => markDrawer(child, node.frame));
  return node;
}

/** A NumberPicker shows its value as an input, between a button for each neighbouring value. */
function readWheel(node: Node): void {
  const input = node.children.find(({ id }) => id === 'numberpicker_input');
  if (!input) return;
  node.role = 'picker';
  node.value = input.value;
  node.scrolls = undefined;
  node.children = node.children.filter((child) => child !== input);
}

function partOf({ type, id, label, frame, children }: Node): Part | undefined {
  if (label && children.length === 0 && SCRIM_LABEL.test(label)) return 'scrim';
  if (/(WebView|SurfaceView|TextureView)$/.test(type)) return 'surface';
  if (type.endsWith('Toolbar')) return 'nav_bar';
  // The tree does not tell a bar that measures progress from one that runs for ever, but a spinner is square.
  if (type.endsWith('ProgressBar') && frame.width < 2 * frame.height) return 'spinner';
  return id === undefined ? undefined : ID_PARTS.find(([pattern]) => pattern.test(id))?.[1];
}

/** A toolkit that draws its own fields leaves `multiline` false whatever they take, and states no input type. */
function isMultiline(attributes: RawNode['attributes']): boolean | undefined {
  if (attributes.multiline === 'true') return true;
  const isNative = attributes.multiline === 'false' && Number(attributes['input-type']) > 0;
  return isNative || attributes.password === 'true' ? false : undefined;
}

function readContent(node: Node, attributes: RawNode['attributes']): void {
  if (isInput(node.role)) {
    const showsHint = attributes['showing-hint'] === 'true';
    fillInput(node, attributes.text, showsHint ? node.text : nonBlank(attributes.hint));
    node.multiline = isMultiline(attributes);
  } else if (isToggle(node.role)) {
    node.checked = attributes.checked === 'true';
    if (node.role === 'switch' && /^(on|off)$/i.test(node.text ?? '')) node.text = undefined;
  } else if (node.role === 'slider') {
    // Flutter puts a slider's value where its label would be.
    const valueAsLabel = node.text === undefined && /^[\d.,]+\s?%?$/.test(node.label ?? '');
    node.value = valueAsLabel ? node.label : node.text;
    node.text = undefined;
    if (valueAsLabel) node.label = undefined;
  } else if (node.part === 'surface') {
    node.label ??= node.text;
    node.text = undefined;
  }
}

/**
 * Bounds are cut to the list, and `scrollable` says only that it can move one way or the other.
 * If its content stops short of the far edge, or a whole row ends exactly there, the rest must be behind.
 */
function readScroller(node: Node, canMove: boolean): void {
  const items = node.children.filter((child) => area(child.frame) > 0).map((child) => child.frame);
  const [first, second] = items;
  const sideBySide = first && second && items.every((item) => onOneLine(item, first)) && second.x !== first.x;
  const horizontal = /Horizontal|Pager/.test(node.type) || sideBySide === true;
  const farEdge = horizontal ? right : bottom;
  const length = (item: Rect): number => Math.round(horizontal ? item.width : item.height);
  const [head, ...rest] = items.toSorted((a, b) => farEdge(a) - farEdge(b));
  const tail = rest.pop() ?? head;
  const isWhole = (item: Rect | undefined): boolean => rest.some((other) => item && length(other) === length(item));
  const endsWhole = isWhole(tail) && !isWhole(head) && tail && farEdge(node.frame) - farEdge(tail) < 1;
  const runsOn = tail !== undefined && farEdge(tail) >= farEdge(node.frame) - ITEM_GAP && !endsWhole;
  node.scrolls = {
    recycles: RECYCLER.test(node.type),
    axis: horizontal ? 'horizontal' : 'vertical',
    more: canMove ? { before: !runsOn || undefined, after: runsOn || undefined } : { before: false, after: false },
  };
}

function markAdapterRow(row: Node): void {
  if (isControl(row.role) || row.scrolls || !row.enabled) return;
  if (!findNode(row, (node) => node.scrolls !== undefined)) row.role = 'cell';
}

function markRow(row: Node, list: Rect): void {
  const isLayout = row.role === 'button' && row.children.length > 0 && !row.type.endsWith('Button');
  if (isLayout && row.frame.width > list.width * 0.9) row.role = 'cell';
}

function unmarkTab(node: Node): void {
  if (node.role === 'tab') node.role = undefined;
}

function markTab(node: Node): void {
  if (node.role === 'button') node.role = 'tab';
}

function markDrawer(node: Node, layout: Rect): void {
  if (area(node.frame) > area(layout) / 3 && node.frame.width < layout.width) node.part = 'sheet';
}
