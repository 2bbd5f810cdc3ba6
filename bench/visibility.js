// How often visibility worked out from geometry agrees with WDA's own `visible`, on the iOS captures.
//
// Each text and control of a capture is given a unique id, and `visible` and `accessible` are taken out. A node then
// counts as visible when the element that answers to its id is. So a row's texts are judged with their row.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readScreen } from '#screen';
import { SaxesParser } from 'saxes';

const TARGET = 0.97;
/** WDA calls everything on the lock screen invisible. */
const LEFT_OUT = 'lockscreen.xml';
const CONTROLS =
  /^(Button|Cell|Link|Switch|Slider|Icon|Tab|PageIndicator|(Secure)?TextField|TextView|Search(Field|Bar))$/;
const SCROLL_BAR = /scroll bar|スクロールバー/;

const captures = process.env.TAPYARD_CAPTURES;
if (!captures) {
  console.error('Set TAPYARD_CAPTURES to the folder of captures.');
  process.exit(2);
}

/** Any iOS capture as a tree in the shape of WDA's JSON. */
function load(source) {
  if (source.trimStart().startsWith('{')) {
    const { value } = JSON.parse(source);
    return value.tree ?? value;
  }
  const open = [{ children: [] }];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const { x, y, width, height, visible, enabled, ...rest } = attributes;
    const node = { ...rest, type: name, rect: { x, y, width, height }, isVisible: visible, isEnabled: enabled };
    open.at(-1).children.push(node);
    open.push(Object.assign(node, { children: [] }));
  });
  parser.on('closetag', () => open.pop());
  parser.write(source).close();
  const [root] = open[0].children;
  return root.type === 'AppiumAUT' ? root.children[0] : root;
}

/** The texts and controls, without decoration: the status bar, keys, scroll bars, chevrons and pictures. */
function judged(node) {
  const type = node.type.replace(/^(XCUIElementType|UIA)/, '');
  const children = node.children ?? [];
  const isKey = type === 'Keyboard' || node.traits?.includes('KeyboardKey');
  if (isKey || type === 'StatusBar' || node.name === 'chevron' || SCROLL_BAR.test(node.label ?? '')) return [];
  const isText = type === 'StaticText' ? node.name : type === 'Other' && node.label && children.length === 0;
  const inner = children.flatMap((child) => judged(child));
  return isText || CONTROLS.test(type) ? [node, ...inner] : inner;
}

const table = {};
const total = { nodes: 0, agree: 0 };
const disagreements = [];
for (const file of readdirSync(join(captures, 'ios'))) {
  if (!/\.(xml|json)$/.test(file) || file === LEFT_OUT) continue;
  const root = load(readFileSync(join(captures, 'ios', file), 'utf8'));
  const nodes = judged(root);
  nodes.forEach((node, index) => (node.rawIdentifier = `node-${index}`));
  const stripped = JSON.stringify(root, (key, value) =>
    /^(isVisible|isAccessible|accessible)$/.test(key) ? undefined : value,
  );
  const { elements, regions } = readScreen(stripped);
  const row = { nodes: nodes.length, agree: 0 };
  for (const node of nodes) {
    const element = [...elements, ...regions].find(({ ids }) => ids.includes(node.rawIdentifier));
    const wda = ['true', '1', true].includes(node.isVisible);
    if (wda === (element?.sight === 'visible')) {
      row.agree += 1;
      continue;
    }
    const doubt = element?.sight === 'visible' && element.cover ? `, asks about ${element.cover.description}` : '';
    const ours = `${element?.sight ?? 'not listed'}${doubt}`;
    disagreements.push({ file, node: (node.label ?? node.name ?? node.type).slice(0, 40), wda, ours });
  }
  table[file] = row;
  total.nodes += row.nodes;
  total.agree += row.agree;
}

console.table({ ...table, all: total });
console.table(disagreements);
const share = total.agree / total.nodes;
console.log(`${(share * 100).toFixed(1)}% agree; the target is ${TARGET * 100}%.`);
process.exitCode = share >= TARGET ? 0 : 1;
