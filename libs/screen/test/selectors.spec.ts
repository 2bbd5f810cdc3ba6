import fc from 'fast-check';
import { flowSelectorSchema } from '#contract';
import { readScreen, select } from '#screen';
import { patternOf } from '../src/targets/patterns.js';

const node = (attributes, [x, y, width, height], inner = '') =>
  `<node class="android.view.View" ${attributes} bounds="[${x},${y}][${x + width},${y + height}]">${inner}</node>`;
const row = (name, y) =>
  node(
    `resource-id="app:id/row_${name}"`,
    [0, y, 800, 100],
    node(`text="${name}"`, [0, y, 300, 100]) + node('text="Delete" clickable="true"', [600, y, 100, 100]),
  );
const source = node(
  'package="app"',
  [0, 0, 800, 1600],
  node('text="Delete"', [0, 100, 800, 80]) + row('Milk', 200) + row('Eggs', 400) + row('Far', 1595),
);
const screen = readScreen(`<hierarchy>${source}</hierarchy>`, { scale: 2, size: { width: 400, height: 800 } });

test.each([
  ['milk', 200],
  ['Mil', undefined],
  ['Far', undefined],
  ['Delete', 200],
  [{ text: 'Delete', index: 0 }, 100],
  [{ text: 'Delete', index: -1 }, 400],
  [{ text: 'Delete', index: 3 }, undefined],
  [{ text: 'Delete', below: 'Milk' }, 400],
  [{ text: 'Delete', rightOf: 'Eggs' }, 200],
  [{ text: 'Delete', childOf: { id: 'row_e.*' } }, 400],
  [{ id: 'app:id/row_Eggs' }, 400],
  [{ containsChild: 'Eggs' }, 400],
  [{ id: 'row.*', containsDescendants: ['Eggs', 'Delete'] }, 400],
  [{ width: 801, height: 80, tolerance: 1 }, 100],
  [{ traits: 'square', above: 'Eggs' }, 200],
  [{ text: 'Milk', enabled: false }, undefined],
])("Maestro's selector %j takes what is at %s", (selector, top) => {
  expect(select(screen, flowSelectorSchema.parse(selector))?.frame.y).toBe(top && top / 2);
});

test.each([
  ['.*total.*', 'Your\nTotal: 3', true],
  ['a|b', 'ab', false],
  ['Total', 'Total\n3', false],
  ['(?i)ÉTÉ', 'été', true],
  ['(?-i)OK', 'ok', false],
  ['\\Q$5 (net)\\E.*', '$5 (net) due', true],
  ['\\p{L}++\\-\\d+', 'Größe-12', true],
  ['[\\w\\-]+\\!', 'a-b!', true],
  ['Buy (1', 'buy (1', true],
  ['a)(b', 'ab', false],
])('the pattern %j against %j is %s', (pattern, text, matches) => {
  expect(patternOf(pattern)(text)).toBe(matches);
});

test('any text matches itself, whatever it would mean as a pattern', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'ab\\QE()[]{}?*+|^$.-pi😀') });
  fc.assert(
    fc.property(texts, (text) => patternOf(text)(text)),
    { seed: 7, numRuns: 500 },
  );
});
