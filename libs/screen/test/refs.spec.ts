import { RefBook, sameElement } from '#screen';
import fc from 'fast-check';
import {
  alert,
  android,
  androidApp,
  button,
  cell,
  FULL,
  ios,
  iosApp,
  iosWindows,
  layer,
  named,
  navBar,
  observed,
  read,
  table,
  text,
} from './trees.js';

/** What the first screen's ref finds in the second. */
function follow(ref, before, after) {
  return observed(before).refs.find(ref, read(after));
}
const found = (element) => ({ kind: 'found', element });
const list = (...names) => iosApp(navBar('List'), table(names.map((name, row) => cell(name, 100 + row * 44))));

test('a ref stays with a row that moved, or that scrolled away and came back', () => {
  expect(follow('e2', list('A', 'B', 'C'), list('C', 'A', 'B'))).toMatchObject(found({ texts: ['B'] }));
  const { refs, screens } = observed(list('A', 'B'), list('Y', 'Z'), list('A', 'B'));
  expect(screens.map(({ elements }) => refs.refOf(elements.at(-1)))).toEqual(['e2', 'e4', 'e2']);
  expect(refs.find('e2', screens[1]).kind).toBe('stale');
});

test('a ref stays with a row whose value changed', () => {
  const settings = (value) => iosApp(table(cell('Wi-Fi', 100, text(value, 112, 230)), cell('Sound', 144)));
  expect(follow('e1', settings('Off'), settings('Home'))).toMatchObject(found({ texts: ['Wi-Fi', 'Home'] }));
});

test('a ref stays with an input that lost its placeholder, and with a button whose label toggles', () => {
  const input = (y, hint, value) =>
    android(
      'EditText',
      [16, y, 300, 50],
      { clickable: true, text: value },
      value ? [] : android('TextView', [20, y + 10, 100, 20], hint),
    );
  const form = (email, name) => androidApp(input(100, 'Email', email), input(170, 'Name', name));
  const { refs, screens } = observed(form('', ''), form('ada', ''), form('ada', 'Ada'));
  expect(screens[2].elements.map((element) => refs.refOf(element))).toEqual(['e1', 'e2']);
  expect(sameElement(screens[0].elements[1], screens[0], screens[2]).value).toBe('Ada');
  const player = (label) => iosApp(text('Song', 100), button({ id: 'play', label }, 300));
  expect(follow('e1', player('Play'), player('Pause')).kind).toBe('found');
});

test('a ref stays with a button while the counter beside it counts, or an error appears above it', () => {
  const counter = (count) => iosApp(text(`Count: ${count}`, 112), button('Add', 100, 200));
  expect(follow('e1', counter(0), counter(1)).kind).toBe('found');
  const form = (...error) =>
    iosApp(
      navBar('Join'),
      ios('ScrollView', FULL, {}, layer(text('Hello', 100), ...error, button('Send', 300 + error.length * 30))),
    );
  expect(follow('e1', form(), form(text('Too short', 300))).kind).toBe('found');
});

test.each([
  ['another title', iosApp(navBar('Ada'), button('Delete', 300)), iosApp(navBar('Bob'), button('Delete', 300))],
  ['another heading', iosApp(text('Ada', 100), button('Delete', 300)), iosApp(text('Bob', 100), button('Delete', 300))],
  ['another app', iosApp(button('Delete', 300)), iosApp(button('Delete', 300)).replace('example.shop', 'example.bank')],
  ['another alert', iosWindows([layer(alert('Save?', 'OK'))]), iosWindows([layer(alert('Erase?', 'OK'))])],
  ['an alert', iosApp(button('OK', 300)), iosWindows([layer(), layer(alert('Erase?', 'OK'))])],
  [
    'a recycled row',
    iosApp(table(button({ id: 'row-0', label: 'A' }, 100))),
    iosApp(table(button({ id: 'row-0', label: 'B' }, 100))),
  ],
])('a ref does not land on a look-alike under %s', (_, before, after) => {
  expect(follow('e1', before, after).kind).toBe('stale');
});

test.each([
  ['Alice', 'Bob', 'stale'],
  ['Name: Alice', 'Name: Bob', 'stale'],
  ['Last hit: nothing', 'Last hit: delete (1)', 'found'],
  ['3 calls', '4 calls', 'found'],
  [{ id: 'status', label: 'Idle' }, { id: 'status', label: 'Saved' }, 'found'],
])('under one title, when %j gives way to %j, a ref is %s', (before, after, kind) => {
  const fixed = (words) => iosApp(navBar('Contact'), text(words, 120), button('Delete', 500));
  const listed = (words) => iosApp(navBar('Contact'), table(text(words, 120), cell('Delete', 500), cell('Call', 544)));
  for (const page of [fixed, listed]) expect(follow('e1', page(before), page(after)).kind).toBe(kind);
});

test('a ref stays with a row while one section header gives way to the next', () => {
  const names = (letter, y) => iosApp(navBar('All'), table(text(letter, 95), cell('Bea', y), cell('Bob', y + 44)));
  expect(follow('e1', names('A', 400), names('B', 130))).toMatchObject(found({ texts: ['Bea'] }));
});

test('a ref behind an alert still finds its own element', () => {
  const page = layer(navBar('Cart'), button('OK', 700));
  const behind = follow('e1', iosWindows([page]), iosWindows([page, layer(alert('Sure?', 'OK'))]));
  expect(behind).toMatchObject(found({ sight: 'behind_alert' }));
});

test('identical twins keep their refs only while none comes or goes', () => {
  expect(follow('e2', list('X', 'X', 'X'), list('X', 'X', 'X'))).toMatchObject(found({ frame: { y: 144 } }));
  expect(follow('e2', list('X', 'X', 'X'), list('X', 'X')).kind).toBe('ambiguous');
  expect(follow('e1', list('X', 'X'), list('X')).kind).toBe('stale');
});

test('old refs are forgotten, and their numbers are not used again', () => {
  const pages = Array.from({ length: 100 }, (_, page) => iosApp(navBar(`Page ${page}`), button('Next', 300)));
  const { refs, screens } = observed(...pages, pages[0]);
  expect(refs.refOf(named(screens.at(-1), 'Next'))).toBe('e101');
  expect(refs.find('e1', screens.at(-1))).toEqual({ kind: 'stale', why: 'e1 is from too long ago.' });
  expect(refs.find('e500', screens.at(-1))).toEqual({ kind: 'stale', why: 'No answer has had a ref e500.' });
});

const ROW = 100;
const remove = (y) => button({ id: 'remove', label: 'Delete' }, y, 250);
const scrolled = (rows) => iosApp(navBar('List'), ios('ScrollView', [0, 91, 390, 700], {}, layer(rows)));
const LAYOUTS = {
  cells: (rows) => iosApp(navBar('List'), table(rows.map(({ name, y }) => cell(name, y, remove(y))))),
  'flat lines': (rows) => scrolled(rows.flatMap(({ name, y }) => [text(name, y + 12), remove(y)])),
  'flat, button above': (rows) => scrolled(rows.flatMap(({ name, y }) => [remove(y), text(name, y + 60)])),
  cards: (rows) =>
    scrolled(rows.map(({ name, y }) => ios('Other', [0, y, 390, 90], {}, text(name, y), remove(y + 40)))),
  'RecyclerView rows': (rows) =>
    androidApp(
      android(
        'RecyclerView',
        FULL,
        { scrollable: true },
        rows.map(({ name, y }) =>
          android(
            'LinearLayout',
            [0, y, 390, 90],
            { clickable: true, id: 'row' },
            android('TextView', [16, y + 10, 150, 20], name),
            android('Button', [250, y, 100, 44], { text: 'Delete', clickable: true }),
          ),
        ),
      ),
    ),
};

test.each(Object.keys(LAYOUTS))(
  'under random edits of a lazy list of %s, a ref never lands on another row',
  (layout) => {
    const edit = fc.tuple(fc.constantFrom('remove', 'insert', 'swap', 'scroll'), fc.nat(11), fc.nat(11));
    let followed = 0;
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 12 }), fc.array(edit, { maxLength: 8 }), (length, edits) => {
        const names = Array.from({ length }, (_, row) => `Item ${row}`);
        const refs = new RefBook();
        const owners = new Map();
        let first = 0;
        for (const [step, [action, a, b]] of [['none', 0, 0] as const, ...edits].entries()) {
          const [i, j] = [a % names.length, b % names.length];
          if (action === 'remove' && names.length > 1) names.splice(i, 1);
          if (action === 'insert') names.splice(i, 0, `Item ${100 + step}`);
          if (action === 'swap') [names[i], names[j]] = [names[j], names[i]];
          if (action === 'scroll') first = i;
          const rows = names.slice(first, first + 6).map((name, row) => ({ name, y: 100 + row * ROW }));
          const screen = read(LAYOUTS[layout](rows));
          const truthOf = ({ role, frame }) => `${role} of ${rows[Math.floor((frame.y - 100) / ROW)].name}`;
          for (const [ref, truth] of owners) {
            const result = refs.find(ref, screen);
            if (result.kind !== 'found') continue;
            expect(truthOf(result.element)).toBe(truth);
            followed += 1;
          }
          refs.observe(screen);
          for (const element of screen.elements.filter(({ role }) => role !== 'text')) {
            const ref = refs.refOf(element);
            expect(truthOf(element)).toBe(owners.get(ref) ?? truthOf(element));
            owners.set(ref, truthOf(element));
          }
        }
      }),
      { seed: 4, numRuns: 150 },
    );
    expect(followed).toBeGreaterThan(500);
  },
);
