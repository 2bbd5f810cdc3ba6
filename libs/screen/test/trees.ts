import { readScreen, RefBook } from '#screen';

export const SIZE = { width: 390, height: 844 };
export const FULL = [0, 0, 390, 844];

function attributesOf(attributes) {
  const escape = (value) => String(value).replace(/[<>&"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  return Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escape(value)}"`)
    .join('');
}

/** A node of WDA's XML. A string in place of the attributes is its label. */
export function ios(type, [x, y, width, height], attributes = {}, ...children) {
  const { id, ...rest } = typeof attributes === 'string' ? { label: attributes } : attributes;
  const tag = `XCUIElementType${type}`;
  const all = { type: tag, name: id ?? rest.label, enabled: true, ...rest, x, y, width, height };
  return `<${tag}${attributesOf(all)}>${children.flat().join('')}</${tag}>`;
}

export function iosWindows(...windows) {
  const nodes = windows.map((layers) => ios('Window', FULL, {}, layers));
  return ios('Application', FULL, { label: 'Shop', bundleId: 'com.example.shop' }, nodes);
}

export const layer = (...children) => ios('Other', FULL, {}, ...children);
export const iosApp = (...children) => iosWindows([layer(...children)]);
export const text = (label, y, x = 16) => ios('StaticText', [x, y, 150, 20], label);
export const button = (attributes, y, x = 16, width = 120) => ios('Button', [x, y, width, 44], attributes);
export const cell = (label, y, ...more) => ios('Cell', [0, y, 390, 44], {}, text(label, y + 12), ...more);
export const table = (...rows) => ios('Table', FULL, {}, ...rows);
export const navBar = (title, ...buttons) =>
  ios('NavigationBar', [0, 47, 390, 44], { id: title }, ...buttons, ios('StaticText', [150, 58, 90, 21], title));
export const alert = (title, ...labels) =>
  ios(
    'Alert',
    [40, 340, 310, 160],
    title,
    text(title, 360, 60),
    labels.map((label, index) => button(label, 440, 50 + index * 150)),
  );

/** A node of `uiautomator dump`, at two pixels a point. */
export function android(type, [x, y, width, height], attributes = {}, ...children) {
  const { id, label, ...rest } = typeof attributes === 'string' ? { text: attributes } : attributes;
  const all = {
    class: `android.widget.${type}`,
    package: 'com.example.shop',
    'resource-id': id && `com.example.shop:id/${id}`,
    'content-desc': label,
    enabled: true,
    ...rest,
    bounds: `[${x * 2},${y * 2}][${(x + width) * 2},${(y + height) * 2}]`,
  };
  return `<node${attributesOf(all)}>${children.flat().join('')}</node>`;
}

export const hierarchy = (...windows) => `<hierarchy rotation="0">${windows.join('')}</hierarchy>`;
export const androidApp = (...children) => hierarchy(android('FrameLayout', FULL, {}, ...children));

export const read = (source) => readScreen(source, { size: SIZE, scale: 2 });
export const named = (screen, label) => screen.elements.find(({ texts }) => texts.includes(label));

/** Reads each source and has one book observe them in turn. */
export function observed(...sources) {
  const refs = new RefBook();
  const screens = sources.map(read);
  for (const screen of screens) refs.observe(screen);
  return { refs, screens };
}
