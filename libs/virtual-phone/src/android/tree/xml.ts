import { isEmpty, type Size } from '../../model/geometry.js';
import { boundsText, type Node, type Window } from './node.js';

export type Attributes = Record<string, string | number | boolean | undefined>;

const DECLARATION = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>";
const ENTITIES: Partial<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const INPUT_TYPE = { text: 0x1, password: 0x81 };

/** As Android's KXmlSerializer: line breaks and emoji become numeric entities. What XML cannot hold becomes `?`. */
function escape(text: string): string {
  return text
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '?')
    .replace(/[&<>"\t\n\r\u{10000}-\u{10ffff}]/gu, (found) => ENTITIES[found] ?? `&#${found.codePointAt(0)};`);
}

function written(attributes: Attributes): string {
  let text = '';
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) text += ` ${name}="${typeof value === 'string' ? escape(value) : value}"`;
  }
  return text;
}

function isFocusable(node: Node): boolean {
  return Boolean(node.clickable || node.scrollable || node.selected) || node.progress !== undefined;
}

function sharedFlags(node: Node): Attributes {
  return {
    checkable: node.checkable ?? false,
    checked: node.checked ?? false,
    clickable: node.clickable ?? false,
    enabled: !node.disabled,
    focusable: isFocusable(node),
    focused: node.focused ?? false,
  };
}

/** UiAutomator2 reports a SeekBar's position as its text. */
export function textOf({ text, progress }: Node): string {
  return progress?.toFixed(1) ?? text ?? '';
}

/** In the order of UiElementSnapshot.java. */
export function sourceAttributes(node: Node, appId: string, index: number): Attributes {
  const editable = node.className === 'android.widget.EditText';
  return {
    index,
    package: appId,
    class: node.className,
    text: textOf(node),
    'content-desc': node.description,
    'resource-id': node.id,
    ...sharedFlags(node),
    'long-clickable': node.longClickable ?? false,
    password: node.password ?? false,
    scrollable: node.scrollable ?? false,
    selected: node.selected ?? false,
    bounds: boundsText(node.bounds),
    displayed: !isEmpty(node.bounds),
    hint: node.hint,
    'a11y-important': isFocusable(node) || Boolean(node.text ?? node.description),
    'screen-reader-focusable': false,
    'input-type': editable ? INPUT_TYPE[node.password ? 'password' : 'text'] : undefined,
    'drawing-order': index + 1,
    'showing-hint': node.showingHint ?? false,
    'text-entry-key': false,
    dismissable: false,
    'a11y-focused': false,
    heading: false,
    'live-region': 0,
    'context-clickable': false,
    'content-invalid': false,
    'is-collection': node.className.endsWith('RecyclerView') || undefined,
  };
}

export interface SourceOptions {
  rotation: number;
  size: Size;
  maxDepth: number;
  withInvisible: boolean;
}

/** UiAutomator2's page source: indented, with classes for tags. */
export function pageSource(windows: Window[], { rotation, size, maxDepth, withInvisible }: SourceOptions): string {
  const lines = [DECLARATION, `<hierarchy${written({ index: 0, class: 'hierarchy', rotation, ...size })}>`];
  const write = (node: Node, index: number, depth: number, window: Window, windowId: number): void => {
    if (depth > 1 && !withInvisible && isEmpty(node.bounds)) return;
    const indent = '  '.repeat(depth);
    const tag = node.className.replace(/[^\w.]+/g, '.').replace(/^[.\d]+|\.$/g, '') || 'android.view.View';
    const attributes = written({ ...sourceAttributes(node, window.appId, index), 'window-id': windowId });
    const opened = lines.push(`${indent}<${tag}${attributes}>`);
    if (depth < maxDepth) node.children.forEach((child, place) => write(child, place, depth + 1, window, windowId));
    if (lines.length > opened) lines.push(`${indent}</${tag}>`);
    else lines[opened - 1] = `${indent}<${tag}${attributes} />`;
  };
  windows.forEach((window, index) => write(window.root, index, 1, window, 40 + windows.length - index));
  return [...lines, '</hierarchy>'].join('\r\n');
}

function saysSomething(node: Node): boolean {
  return Boolean(node.text || node.description) || node.children.some(saysSomething);
}

/** What `uiautomator dump` writes: one line of `node` elements. Android 15 added the last two attributes. */
export function dump({ root, appId }: Window, rotation: number, apiLevel: number): string {
  const write = (node: Node, index: number): string => {
    const attributes = written({
      NAF: (node.clickable && !node.disabled && !saysSomething(node)) || undefined,
      index,
      text: node.text ?? '',
      'resource-id': node.id ?? '',
      class: node.className,
      package: appId,
      'content-desc': node.description ?? '',
      ...sharedFlags(node),
      scrollable: node.scrollable ?? false,
      'long-clickable': node.longClickable ?? false,
      password: node.password ?? false,
      selected: node.selected ?? false,
      bounds: boundsText(node.bounds),
      ...(apiLevel >= 35 && { 'drawing-order': index + 1, hint: node.hint ?? '' }),
    });
    const children = node.children.map((child, place) => (isEmpty(child.bounds) ? '' : write(child, place))).join('');
    return children ? `<node${attributes}>${children}</node>` : `<node${attributes} />`;
  };
  return `${DECLARATION}<hierarchy rotation="${rotation}">${write(root, 0)}</hierarchy>`;
}
