import { SaxesParser } from 'saxes';
import { rect, type Point } from '../../model/geometry.js';
import type { Hardware } from '../../model/hardware.js';
import type { Role, View } from '../../model/view.js';
import { drawText, fitting } from '../../ui/text.js';
import { box, COLOURS } from '../../ui/theme.js';
import { ANDROID } from '../hardware.js';
import { descendants, type Node } from './node.js';

/** A saved tree as a screen. Its first window's nodes are reported as they were saved. */
export interface Capture {
  appId: string;
  root: Node;
  window: View;
  hardware: Hardware;
}

const MAX_DEPTH = 1000;
/** A capture does not say how dense its screen was. */
const SCALE = 2;

function nodeOf(attributes: Record<string, string | undefined>): Node {
  const [left = 0, top = 0, right = 0, bottom = 0] = attributes.bounds?.match(/-?\d+/g)?.map(Number) ?? [];
  const is = (name: string): boolean => attributes[name] === 'true';
  return {
    className: attributes.class ?? 'android.view.View',
    bounds: rect(left, top, right - left, bottom - top),
    children: [],
    id: attributes['resource-id'] || undefined,
    text: attributes.text || undefined,
    description: attributes['content-desc'] || undefined,
    hint: attributes.hint || undefined,
    showingHint: is('showing-hint'),
    checkable: is('checkable'),
    checked: is('checked'),
    clickable: is('clickable'),
    longClickable: is('long-clickable'),
    disabled: attributes.enabled === 'false',
    focused: is('focused'),
    password: is('password'),
    scrollable: is('scrollable'),
    selected: is('selected'),
  };
}

function parse(xml: string): { root: Node; appId?: string } {
  const top: Node[] = [];
  const open = [top];
  let appId: string | undefined;
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'hierarchy') return;
    if (open.length > MAX_DEPTH) throw new Error(`It is nested deeper than ${MAX_DEPTH} levels.`);
    const node = nodeOf(attributes);
    appId ??= attributes.package;
    open.at(-1)?.push(node);
    open.push(node.children);
  });
  parser.on('closetag', ({ name }) => name !== 'hierarchy' && open.pop());
  parser.write(xml).close();
  const [root] = top;
  if (!root || !xml.includes('<hierarchy')) throw new Error('It has no hierarchy with a node in it.');
  return { root, appId };
}

function roleOf({ className, checkable, clickable, text }: Node): Role {
  if (className.endsWith('EditText')) return 'field';
  if (clickable) return checkable ? 'switch' : 'button';
  return text ? 'text' : 'group';
}

function viewOf(node: Node, origin: Point): View {
  const { bounds, text, description, clickable, disabled } = node;
  const [width, height] = [bounds.width / SCALE, bounds.height / SCALE];
  const frame = rect((bounds.x - origin.x) / SCALE, (bounds.y - origin.y) / SCALE, width, height);
  const label = text ?? description;
  const paint = (): string => {
    const line = node.children.length > 0 ? '' : (label ?? '');
    const style = { size: Math.max(1, Math.min(18, height * 0.8)) };
    const outline = clickable ? box(width, height, 'none', 4, `stroke="${COLOURS.line}"`) : '';
    return outline + drawText(line.slice(0, fitting(line, width * 1.1, style)), 0, height / 2, style);
  };
  return {
    role: roleOf(node),
    frame,
    id: node.id?.replace(/^.*:id\//, ''),
    label,
    disabled,
    onTap: clickable ? () => undefined : undefined,
    paint,
    children: node.children.map((child) => viewOf(child, bounds)),
  };
}

export function readCapture(xml: string): Capture {
  let parsed;
  try {
    parsed = parse(xml);
  } catch (cause) {
    throw new Error(`The capture is not a uiautomator XML tree: ${(cause as Error).message}`, { cause });
  }
  const { root, appId = 'dev.tapyard.capture' } = parsed;
  // The root may be a dialog, which stands in the middle, so the margin before it is repeated after it.
  let width = 2 * root.bounds.x + root.bounds.width;
  let height = 2 * root.bounds.y + root.bounds.height;
  for (const { bounds } of descendants(root)) {
    width = Math.max(width, bounds.x + bounds.width, SCALE);
    height = Math.max(height, bounds.y + bounds.height, SCALE);
  }
  const display = {
    width: width / SCALE,
    height: height / SCALE,
    safe: { top: 0, bottom: 0, side: 0 },
    keyboardHeight: 0,
  };
  return {
    appId,
    root,
    window: { ...viewOf(root, { x: 0, y: 0 }), role: 'window', name: appId },
    hardware: { ...ANDROID, scale: SCALE, portrait: display, landscape: display },
  };
}
