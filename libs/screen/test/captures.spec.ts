import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspectSource, readScreen } from '#screen';
import { SaxesParser } from 'saxes';

// The oracle reads the sources by itself, and takes the platform's word for what is visible: WDA's `visible`, which
// the library never reads, and on Android any bounds that have an area.

const captures = process.env.TAPYARD_CAPTURES;
const files = captures
  ? readdirSync(captures, { recursive: true, encoding: 'utf8' }).filter((file) =>
      /^(ios|android).*\.(xml|json)$/.test(file),
    )
  : [];

function nodesOf(source) {
  const nodes = [];
  if (source.startsWith('{')) {
    const visit = ({ children, rect, isVisible, type, ...rest }, parent) => {
      const node = {
        ...rest,
        ...rect,
        ...rect.origin,
        ...rect.size,
        type,
        visible: String(Boolean(Number(isVisible))),
        parent,
      };
      nodes.push(node);
      children?.forEach((child) => visit(child, node));
    };
    const { value } = JSON.parse(source);
    visit(value.tree ?? value, undefined);
    return nodes;
  }
  let parent;
  const parser = new SaxesParser();
  parser.on('opentag', ({ attributes }) => nodes.push((parent = { ...attributes, parent })));
  parser.on('closetag', () => (parent = parent.parent));
  parser.write(source).close();
  return nodes;
}

const isWithin = (node, pattern) =>
  node !== undefined && (pattern.test(node.type ?? '') || isWithin(node.parent, pattern));

function seenOnIos(node) {
  const isDecoration =
    isWithin(node, /StatusBar|Keyboard/) || /KeyboardKey/.test(node.traits) || node.name === 'chevron';
  if (node.visible !== 'true' || isDecoration) return undefined;
  const isControl = /(Button|Cell|Link|Switch|Slider|Field|TextView)$/.test(node.type);
  if (!isControl && !/StaticText$/.test(node.type)) return undefined;
  const frame = { x: Number(node.x), y: Number(node.y), width: Number(node.width), height: Number(node.height) };
  return { words: [node.label, /Field$/.test(node.type) && node.value], frame: isControl && frame };
}

function seenOnAndroid(node) {
  const [left, top, right, bottom] = node.bounds?.match(/-?\d+/g).map(Number) ?? [];
  if (!(right > left && bottom > top) || node['content-desc'] === 'Scrim') return undefined;
  const frame = { x: left, y: top, width: right - left, height: bottom - top };
  const drawn = /Switch$/.test(node.class) && /^(ON|OFF)$/.test(node.text) ? '' : node.text;
  return { words: [drawn || node['content-desc']], frame: node.clickable === 'true' && frame };
}

const plain = (text) => text.toLowerCase().replace(/\\n|[\s"\\]/g, '');
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const inside = (a, b) =>
  a.x >= b.x - 2 && a.y >= b.y - 2 && a.x + a.width <= b.x + b.width + 2 && a.y + a.height <= b.y + b.height + 2;

(captures ? test : test.skip)('no capture loses a visible text or control', () => {
  const lost = [];
  let checked = 0;
  for (const file of files) {
    const source = readFileSync(join(captures, file), 'utf8').trim();
    const listing = plain(inspectSource(source));
    const isAndroid = file.startsWith('android');
    const screen = readScreen(source);
    const scale = isAndroid ? readScreen(source, { scale: 1 }).size.width / screen.size.width : 1;
    const controls = screen.elements
      .filter(({ role, sight }) => role !== 'text' && sight === 'visible')
      .map(({ frame }) => Object.fromEntries(Object.entries(frame).map(([side, points]) => [side, points * scale])));
    for (const seen of nodesOf(source).flatMap((node) => (isAndroid ? seenOnAndroid(node) : seenOnIos(node)) ?? [])) {
      for (const line of seen.words.filter(Boolean).flatMap((words) => words.slice(0, 180).split('\n'))) {
        checked += 1;
        // A label that sums up its row may be listed as the row's own texts.
        if (!line.split(', ').every((part) => listing.includes(plain(part)))) lost.push(`${file}: ${line}`);
      }
      // A control is listed by itself, as part of its row, or through the controls that it wraps.
      const stands = (frame) => overlap(frame, seen.frame) && (inside(frame, seen.frame) || inside(seen.frame, frame));
      if (seen.frame && !controls.some(stands)) lost.push(`${file}: control at ${JSON.stringify(seen.frame)}`);
    }
  }
  expect(lost).toEqual([]);
  expect(checked).toBeGreaterThan(files.length);
});
