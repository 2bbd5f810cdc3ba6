import { escapeXml } from '../../ui/text.js';
import type { Element } from './element.js';

type XmlValue = string | number | boolean | undefined;

/** In the order of FBXPath.m. */
const XML_ATTRIBUTES: Record<string, (element: Element) => XmlValue> = {
  type: ({ type }) => type,
  value: ({ draft }) => draft.value,
  name: ({ name }) => name,
  label: ({ draft }) => draft.label,
  enabled: ({ draft }) => !draft.disabled,
  visible: ({ visible }) => visible,
  accessible: ({ accessible }) => accessible,
  x: ({ frame }) => frame.x,
  y: ({ frame }) => frame.y,
  width: ({ frame }) => frame.width,
  height: ({ frame }) => frame.height,
  index: ({ index }) => index,
  hittable: ({ visible }) => visible,
  placeholderValue: ({ draft }) => draft.placeholder,
  traits: ({ draft }) => draft.traits ?? '',
};

function xmlAttribute(name: string, value: XmlValue): string {
  if (value === undefined) return '';
  if (typeof value !== 'string') return ` ${name}="${value}"`;
  return ` ${name}="${escapeXml(value).replace(/[\t\n\r]/g, (space) => `&#${space.charCodeAt(0)};`)}"`;
}

/** `excluded` holds names in lower case. */
export function xmlSource(root: Element, excluded: string[], app: { pid: number; bundleId: string }): string {
  const included = Object.entries(XML_ATTRIBUTES).filter(([name]) => !excluded.includes(name.toLowerCase()));
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>'];
  const write = (element: Element, indent: string): void => {
    let tag = `${indent}<${element.type}`;
    for (const [name, read] of included) tag += xmlAttribute(name, read(element));
    if (element === root) tag += xmlAttribute('processId', app.pid) + xmlAttribute('bundleId', app.bundleId);
    if (element.children.length === 0) {
      lines.push(`${tag}/>`);
      return;
    }
    lines.push(`${tag}>`);
    for (const child of element.children) write(child, `${indent}  `);
    lines.push(`${indent}</${element.type}>`);
  };
  write(root, '');
  return `${lines.join('\n')}\n`;
}

function flag(value: boolean | undefined): string {
  return value ? '1' : '0';
}

function frameText({ frame }: Element): string {
  return `{{${frame.x}, ${frame.y}}, {${frame.width}, ${frame.height}}}`;
}

/** The name that excludes each, and its key (XCUIApplication+FBHelpers.m). */
const JSON_ATTRIBUTES: [name: string, key: string, read: (element: Element) => string | null | undefined][] = [
  ['frame', 'frame', frameText],
  ['nativeFrame', 'nativeFrame', frameText],
  ['enabled', 'isEnabled', ({ draft }) => flag(!draft.disabled)],
  ['visible', 'isVisible', ({ visible }) => flag(visible)],
  ['accessible', 'isAccessible', ({ accessible }) => flag(accessible)],
  ['nativeAccessibilityElement', 'isNativeAccessibilityElement', ({ draft }) => flag(draft.accessible)],
  ['focused', 'isFocused', () => '0'],
  ['traits', 'traits', ({ draft }) => draft.traits ?? ''],
  [
    'placeholderValue',
    'placeholderValue',
    ({ draft }) => (/Field$|TextView/.test(draft.type) ? (draft.placeholder ?? null) : undefined),
  ],
];

export function jsonSource(element: Element, excluded: string[]): Record<string, unknown> {
  const { draft, children } = element;
  const node: Record<string, unknown> = {
    type: draft.type,
    rawIdentifier: draft.identifier ?? null,
    name: element.name ?? null,
    value: draft.value ?? null,
    label: draft.label ?? null,
    rect: element.frame,
    customActions: null,
  };
  for (const [name, key, read] of JSON_ATTRIBUTES) {
    if (!excluded.includes(name)) node[key] = read(element);
  }
  if (children.length > 0) node.children = children.map((child) => jsonSource(child, excluded));
  return node;
}
