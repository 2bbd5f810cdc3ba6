import { targetSchema } from '#contract';
import { findShown, RefBook, resolveTarget } from '#screen';
import fc from 'fast-check';
import {
  alert,
  android,
  androidApp,
  button,
  cell,
  ios,
  iosApp,
  iosWindows,
  layer,
  navBar,
  read,
  table,
  text,
} from './trees.js';

const resolve = (source, target, prefer?) =>
  resolveTarget(read(source), targetSchema.parse(target), new RefBook(), prefer);
const found = (element) => ({ kind: 'found', element });
const groceries = iosApp(
  table(cell('Milk', 100, button('Delete', 100, 260)), cell('Eggs', 144, button('Delete', 144, 260)), cell('Tea', 188)),
);

test('a whole match wins over a partial one, even out of sight', () => {
  const source = iosApp(table(cell('General settings', 100), cell('General', 2000)));
  expect(resolve(source, 'general')).toMatchObject(found({ texts: ['General'], sight: 'off_screen' }));
  expect(resolve(source, 'settings')).toMatchObject(found({ texts: ['General settings'] }));
  expect(resolve(source, { label: 'settings' }).kind).toBe('not_found');
});

test('a part never splits a number, and a short one never splits a word', () => {
  const source = iosApp(button('Row 12', 100), button('Facebook', 200));
  expect(resolve(source, 'Row 1')).toMatchObject({ kind: 'not_found', closest: [{ texts: ['Row 12'] }] });
  expect(resolve(source, 'OK').kind).toBe('not_found');
  expect(resolve(source, 'faceb').kind).toBe('found');
});

test.each([
  ['Wi\u2011Fi', 'wi-fi'],
  ['8:30\u200aAM', '8:30 am'],
  ['Don’t Allow', "don't allow"],
  ['\u200fשלום\u200e', 'שלום'],
  ['Cafe\u0301', 'Café'],
])('%j answers to %j', (label, wanted) => {
  expect(resolve(iosApp(button(label, 100)), { label: wanted }).kind).toBe('found');
});

test('a control wins over a title, and two controls are ambiguous', () => {
  expect(resolve(iosApp(navBar('Sign in'), button('Sign in', 300)), 'Sign in')).toMatchObject(
    found({ role: 'button' }),
  );
  expect(resolve(groceries, 'Delete')).toMatchObject({ kind: 'ambiguous', candidates: [{}, {}] });
  expect(resolve(groceries, { text: 'Delete', index: 1 })).toMatchObject(found({ frame: { y: 144 } }));
  expect(resolve(groceries, { text: 'Delete', index: 2 }).kind).toBe('not_found');
});

test('the alert wins over what is behind it, but its wording does not stand in for a button', () => {
  const behind = (front) => iosWindows([layer(button('Delete', 700)), layer(front)]);
  expect(resolve(behind(alert('Sure?', 'Delete')), 'Delete')).toMatchObject(found({ sight: 'visible' }));
  expect(resolve(behind(alert('Delete it?', 'OK')), 'Delete')).toMatchObject(found({ sight: 'behind_alert' }));
});

test('relations pick among twins, and never reach into another row', () => {
  for (const relation of ['rightOf', 'inside']) {
    expect(resolve(groceries, { text: 'Delete', [relation]: 'Eggs' })).toMatchObject(found({ frame: { y: 144 } }));
    expect(resolve(groceries, { text: 'Delete', [relation]: 'Tea' }).kind).toBe('not_found');
  }
  expect(resolve(groceries, { text: 'Delete', below: 'Milk' })).toMatchObject(found({ frame: { y: 144 } }));
  expect(resolve(groceries, { text: 'Delete', above: 'Tea' })).toMatchObject(found({ frame: { y: 144 } }));
  expect(resolve(groceries, { text: 'Delete', leftOf: 'Eggs' }).kind).toBe('not_found');
  expect(resolve(groceries, { text: 'Tea', below: 'Delete' }).kind).toBe('ambiguous');
});

test('a caption stands for the field that it labels, for a tool that wants one', () => {
  const field = (y) => ios('TextField', [16, y, 300, 44]);
  const toggle = ios('Switch', [320, 395, 51, 31], { value: 0 });
  const form = iosApp(text('Name', 100), field(124), text('Email', 200), field(224), text('News', 400), toggle);
  expect(resolve(form, 'Email', ['input'])).toMatchObject(found({ role: 'input', frame: { y: 224 } }));
  expect(resolve(form, 'News', ['switch'])).toMatchObject(found({ role: 'switch' }));
  expect(resolve(form, 'News', ['input'])).toMatchObject(found({ role: 'text' }));
  expect(resolve(form, 'Email')).toMatchObject(found({ role: 'text' }));
});

test('ids match with or without a package, on containers, and where iOS gives only a label', () => {
  const buy = android('Button', [16, 100, 120, 44], { id: 'buy', text: 'Buy', clickable: true });
  const source = androidApp(android('LinearLayout', [0, 90, 390, 60], { id: 'footer' }, buy));
  for (const id of ['buy', 'com.example.shop:id/buy']) expect(resolve(source, { id }).kind).toBe('found');
  expect(resolve(source, { id: 'org.other:id/buy' }).kind).toBe('not_found');
  expect(resolve(source, { text: 'Buy', inside: { id: 'footer' } }).kind).toBe('found');
  expect(resolve(iosApp(button('share', 100)), { id: 'share' }).kind).toBe('found');
});

test('titles and values count as shown, and what is out of sight does not', () => {
  const field = ios('TextField', [16, 100, 300, 44], { label: 'Email', value: 'ada@example.com' });
  const screen = read(iosApp(navBar('Profile'), table(field, cell('Far', 2000))));
  expect(findShown(screen, { text: 'Profile' })).toHaveLength(1);
  expect(findShown(screen, { text: 'ada@example.com' })).toMatchObject([{ role: 'input' }]);
  expect(findShown(screen, { text: 'Far' })).toEqual([]);
});

test('a label is found when it is unique, and by index in reading order when it is not', () => {
  const labels = fc.array(fc.constantFrom('Add', 'Add more', 'Row 1', 'Row 10', 'Ünï', '設定'), {
    minLength: 1,
    maxLength: 25,
  });
  fc.assert(
    fc.property(labels, fc.nat(), (rows, pick) => {
      const source = iosApp(table(rows.map((label, row) => cell(label, 100 + row * 44)).reverse()));
      const row = pick % rows.length;
      const count = (among) => among.filter((label) => label === rows[row]).length;
      const wanted = rows[row].toUpperCase();
      expect(resolve(source, wanted).kind).toBe(count(rows) === 1 ? 'found' : 'ambiguous');
      expect(resolve(source, { text: wanted, index: count(rows.slice(0, row)) }).element.frame.y).toBe(100 + row * 44);
    }),
    { seed: 3, numRuns: 150 },
  );
});

test.each([
  ['Subscribe', 'Unsubscribe', 'not_found'],
  ['Connected', 'Disconnected', 'not_found'],
  ['연결됨', '미연결됨', 'not_found'],
  ['सफल', 'असफल', 'not_found'],
  ['Notif', 'All notifications', 'found'],
  ['設定', '詳細設定を開く', 'found'],
])('%s in %s is %s, since a match starts where a word does', (text, label, kind) => {
  const result = resolveTarget(read(iosApp(button(label, 100))), { text }, new RefBook());
  expect(result).toMatchObject(kind === 'found' ? { kind } : { kind, closest: [{ texts: [label] }] });
});
