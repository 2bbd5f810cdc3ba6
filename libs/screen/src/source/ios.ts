import type { Rect } from '#contract';
import { area, bottom, centre, fromEdges, overlaps } from '../geometry.js';
import type { Role, ScreenFacts } from '../model.js';
import { isControl, isInput, isToggle } from '../roles.js';
import { nonBlank } from '../text.js';
import { markPresentations, readSpringBoard } from './ios-windows.js';
import type { RawNode } from './parse.js';
import { fillInput, findNode, plainNode, toCoordinate, type Node, type Part, type Tree } from './tree.js';

const ROLES = new Map<string, Role>([
  ['StaticText', 'text'],
  ['ProgressIndicator', 'text'],
  ['Button', 'button'],
  ['Key', 'button'],
  ['MenuItem', 'button'],
  ['MenuButton', 'button'],
  ['PopUpButton', 'button'],
  ['ColorWell', 'button'],
  ['Link', 'link'],
  ['Cell', 'cell'],
  ['TableCell', 'cell'],
  ['CollectionCell', 'cell'],
  ['Tab', 'tab'],
  ['Icon', 'icon'],
  ['Image', 'image'],
  ['TextField', 'input'],
  ['SearchField', 'input'],
  ['SearchBar', 'input'],
  ['TextView', 'input'],
  ['SecureTextField', 'password'],
  ['Switch', 'switch'],
  ['Toggle', 'switch'],
  ['CheckBox', 'checkbox'],
  ['RadioButton', 'radio'],
  ['Slider', 'slider'],
  ['PageIndicator', 'slider'],
  ['PickerWheel', 'picker'],
]);

/** What a view of type Other is, by the traits that its app gave it. */
const TRAIT_ROLES: [string, Role][] = [
  ['Button', 'button'],
  ['Link', 'link'],
  ['Adjustable', 'slider'],
  ['Header', 'text'],
  ['StaticText', 'text'],
  ['Image', 'image'],
];

const PARTS = new Map<string, Part>([
  ['NavigationBar', 'nav_bar'],
  ['TabBar', 'tab_bar'],
  ['Toolbar', 'toolbar'],
  ['Keyboard', 'keyboard'],
  ['Alert', 'alert'],
  ['Sheet', 'sheet'],
  ['Popover', 'sheet'],
  ['ActivityIndicator', 'spinner'],
  ['WebView', 'surface'],
  ['Map', 'surface'],
  ['StatusBar', 'chrome'],
  ['ScrollBar', 'chrome'],
]);

const NAMED_CONTAINERS = new Set<Part | undefined>(['nav_bar', 'tab_bar', 'toolbar', 'alert', 'sheet']);
const LISTS = new Set(['Table', 'TableView', 'CollectionView']);
const SYMBOL_NAME = /^[a-z0-9]+(\.[a-z0-9]+)*$/;
/** UIKit gives a scroll indicator a touch area this thick, whatever the language of its label. */
const SCROLL_BAR_THICKNESS = 30;
/** React Native sums the labels of scroll indicators into those of the views around them. */
const SUMMED_SCROLL_BAR = / ?(Vertical|Horizontal) scroll bar, \d+ pages?/g;
const SHORTEST_LIST = 120;
const FALLBACK_SIZE = { width: 390, height: 844 };

/** `visible` and `accessible` are never read: live sources leave them out, and a saved one must list the same. */
export function readIos(raw: RawNode, facts: ScreenFacts): Tree {
  const application = raw.tag === 'AppiumAUT' ? (raw.children[0] ?? raw) : raw;
  const root = toNode(application);
  const sized = [root, ...root.children].find((node) => area(node.frame) > 0)?.frame;
  // The tree's own size comes first, since it is of the same moment as the frames when the phone turns.
  const { width, height } = sized ?? facts.size ?? FALLBACK_SIZE;
  const bounds = { x: 0, y: 0, width, height };
  const id = nonBlank(application.attributes.bundleId) ?? facts.app?.id;
  const isApplication = root.type.endsWith('Application');
  const name = (isApplication ? (root.label ?? root.id) : undefined) ?? facts.app?.name;
  if (isApplication) root.label = root.id = undefined;
  const system = readSpringBoard(root, bounds, { id, name });
  markPresentations(root, bounds);
  return {
    root,
    bounds,
    ...system,
    ...systemStrips(bounds),
    plainViewsTakeTouches: true,
    orderIsSure: true,
    broken: !sized,
  };
}

function systemStrips({ width, height }: Rect): Pick<Tree, 'gestureStrip' | 'statusStrip'> {
  const hasHomeButton = Math.max(width, height) < 2 * Math.min(width, height);
  const upright = height > width;
  return {
    gestureStrip: hasHomeButton ? undefined : fromEdges(0, height - (upright ? 34 : 21), width, height),
    statusStrip: upright ? fromEdges(0, 0, width, hasHomeButton ? 20 : 47) : undefined,
  };
}

function isOn(flag: string | undefined): boolean {
  return flag === 'true' || flag === '1';
}

function toNode({ tag, attributes, children }: RawNode, parentType = ''): Node {
  const type = tag.replace(/^(XCUIElementType|UIA)/, '');
  const frame = {
    x: toCoordinate(attributes.x),
    y: toCoordinate(attributes.y),
    width: Math.max(0, toCoordinate(attributes.width)),
    height: Math.max(0, toCoordinate(attributes.height)),
  };
  const node = plainNode(
    `XCUIElementType${type}`,
    frame,
    children.map((child) => toNode(child, type)),
  );
  const traits = attributes.traits?.split(', ') ?? [];
  node.name = attributes.name || undefined;
  node.label = nonBlank(attributes.label);
  // WDA's `name` is the identifier, or else the label.
  node.id = nonBlank(attributes.rawIdentifier ?? (node.name === attributes.label ? undefined : node.name));
  node.enabled = attributes.enabled === undefined || isOn(attributes.enabled);
  node.focused = isOn(attributes.focused);
  node.selected = traits.includes('Selected') || isOn(attributes.selected);
  node.part = PARTS.get(type);
  node.role = ROLES.get(type);
  if (type === 'Other') node.role = TRAIT_ROLES.find(([trait]) => traits.includes(trait))?.[1];
  if (type === 'TextView' && isReadOnly(node, traits)) node.role = 'text';
  readContent(node, attributes.value, nonBlank(attributes.placeholderValue));
  if (LISTS.has(type) || type === 'ScrollView') readScroller(node, LISTS.has(type));
  if (isScrollBar(node, parentType)) node.part = 'chrome';
  else if (children.length > 0) node.label = nonBlank(node.label?.replace(SUMMED_SCROLL_BAR, ''));
  if (node.part === 'tab_bar' || type === 'SegmentedControl') markTabs(node);
  if (node.part === 'nav_bar') node.children.forEach(markHeading);
  if (node.part === 'spinner') readSpinner(node);
  if (NAMED_CONTAINERS.has(node.part) && node.children.length > 0) dropUndrawnLabel(node);
  if (node.role === 'image' || node.role === 'button') readSymbol(node, parentType);
  if (node.role === 'icon' && node.children.length > 0 && !node.label) node.role = undefined;
  if (isControl(node.role) && node.children.some((child) => child.id === 'checkmark')) node.selected = true;
  return node;
}

function isReadOnly(node: Node, traits: string[]): boolean {
  return traits.includes('StaticText') || node.children.some((child) => child.role === 'link');
}

function readContent(node: Node, rawValue: string | undefined, placeholder: string | undefined): void {
  const value = nonBlank(rawValue);
  if (isInput(node.role)) {
    fillInput(node, rawValue, placeholder);
    node.multiline = node.type === 'XCUIElementTypeTextView';
  } else if (isToggle(node.role)) {
    node.checked = isOn(value) || /^(checkbox, |radio button, )?(checked|on)$/.test(value ?? '');
  } else if (node.role === 'text') {
    node.text = node.label ?? value ?? node.id;
    // A web heading reports its level as its value.
    if (value !== node.text && !(node.children.length > 0 && /^[1-6]$/.test(value ?? ''))) node.value = value;
    node.label = undefined;
  } else if (node.role === 'button' && value === '1') {
    // WDA reports a selected button as having the value 1 (XCUIElement+FBWebDriverAttributes.m).
    node.selected = true;
  } else if (value !== node.label && (node.role || node.label || node.children.length === 0)) {
    node.value = value;
  }
}

function isScrollBar({ role, label, value, frame }: Node, parentType: string): boolean {
  if ((role && role !== 'slider') || !label) return false;
  if (/^(vertical|horizontal) scroll bar, \d+ pages?$/i.test(label)) return true;
  const scrolled = LISTS.has(parentType) || parentType === 'ScrollView' || parentType === 'TextView';
  const thin = [frame.width, frame.height].some((side) => Math.abs(side - SCROLL_BAR_THICKNESS) <= 1);
  return scrolled && thin && /^%?\d+\s?%?$/.test(value ?? '') && /\d/.test(label);
}

function readScroller(node: Node, recycles: boolean): void {
  node.scrolls = { recycles };
  node.label = node.value = undefined;
  const bar = node.children.find((child) => child.part === 'chrome' && child.frame.height > child.frame.width);
  const pages = Number(/\d+/.exec(bar?.label ?? '')?.[0]);
  const percent = Number(/\d+/.exec(bar?.value ?? '')?.[0]);
  // An alert's text counts two pages even when it fits.
  if (pages > 1 && node.frame.height > SHORTEST_LIST) {
    node.scrolls.more = { before: percent > 0 || undefined, after: percent < 100 || undefined };
  }
  if (recycles && node.type !== 'XCUIElementTypeCollectionView') readSections(node);
}

function readSections(table: Node): void {
  let lastCell: Rect | undefined;
  for (const child of table.children) {
    if (child.role === 'cell') {
      lastCell = child.frame;
    } else if (child.frame.width >= table.frame.width && child.part !== 'chrome') {
      markHeading(child);
      // A footer that is not laid out yet follows a row beyond the screen, with a guessed frame among the last rows.
      const isUnplaced = lastCell && lastCell.y >= bottom(table.frame) && child.frame.y > centre(table.frame).y;
      if (lastCell && isUnplaced && overlaps(child.frame, table.frame)) moveTo(child, bottom(lastCell));
    }
  }
}

function moveTo(node: Node, y: number): void {
  node.frame = { ...node.frame, y };
  for (const child of node.children) moveTo(child, y);
}

/** A labelled plain view in a navigation bar or between a table's rows is a heading, and no control. */
function markHeading(node: Node): void {
  if (node.role || node.part) return;
  if (node.label && node.children.length === 0) {
    node.role = 'text';
    node.text = node.label;
    node.label = undefined;
  }
  if (node.children.length === 1) node.children.forEach(markHeading);
}

function markTabs(node: Node): void {
  if (node.role === 'button') node.role = 'tab';
  else node.children.forEach(markTabs);
}

/** A bar's label names the bar ("Tab Bar"). An alert's is its title, which its own texts normally repeat. */
function dropUndrawnLabel(node: Node): void {
  const isTitle = node.part === 'alert' || node.part === 'sheet';
  if (!isTitle || findNode(node, ({ role }) => role === 'text')) node.label = undefined;
}

function readSpinner(node: Node): void {
  if (node.label === 'Progress halted' || node.value === '0') node.part = 'chrome';
  if (node.label === 'In progress') node.label = undefined;
  node.value = undefined;
}

/** The system labels its symbols by itself ("sparkle", "Forward"), which says little beside a control's words. */
function readSymbol(node: Node, parentType: string): void {
  const isChevron = /^chevron(\.(right|forward))?$/.test(node.name ?? '');
  if (node.role === 'button') {
    if (isChevron && !node.enabled) node.part = 'chrome';
    return;
  }
  const inControl = ROLES.has(parentType);
  if (isChevron || (inControl && SYMBOL_NAME.test(node.id ?? ''))) {
    node.hint = node.label;
    node.label = undefined;
  }
}
