import { alert, android, androidApp, button, hierarchy, ios, iosApp, navBar, read, text } from './trees.js';

test("an alert says whether it is the system's", () => {
  const onIos = (app) => read(iosApp(alert('Allow?', 'OK')).replace('com.example.shop', app)).alert.bySystem;
  expect(['com.apple.springboard', 'com.apple.Maps'].map(onIos)).toEqual([true, false]);
  const title = android('TextView', [60, 320, 200, 30], { id: 'alertTitle', text: 'Allow?' });
  const onAndroid = (app) =>
    read(hierarchy(android('FrameLayout', [30, 300, 330, 180], { package: app }, title))).alert.bySystem;
  const apps = ['android', 'com.google.android.permissioncontroller', 'com.android.chrome'];
  expect(apps.map(onAndroid)).toEqual([true, true, false]);
});

test('an input says whether it takes several lines, when the tree is sure', () => {
  const frame = [16, 100, 300, 44];
  const onIos = (type) => read(iosApp(ios(type, frame, 'Note'))).elements[0].multiline;
  expect(['TextView', 'TextField', 'Button'].map(onIos)).toEqual([true, false, undefined]);
  const onAndroid = (flags) => read(androidApp(android('EditText', frame, flags))).elements[0].multiline;
  const flags = [{ multiline: true }, { multiline: false, 'input-type': 1 }, { multiline: false }, {}];
  expect(flags.map(onAndroid)).toEqual([true, false, undefined, undefined]);
});

test.each([
  ["the title of the page before, in the bar's corner", button('General', 47, 0), true],
  ["UIKit's id", button({ id: 'BackButton', label: 'General' }, 47, 16), true],
  ['a translation of Back', button('Zurück', 47, 8), true],
  ['a chevron', button({ id: 'chevron.left' }, 47, 8), true],
  ['no label', button({}, 47, 8), true],
  ['no label, at the far end', button({}, 47, 260), false],
  ['an icon of its own', button({ id: 'trash' }, 47, 0), false],
  ['an action', button('Log out', 47, 0), false],
  ["a bar item's inset", button('Abmelden', 47, 8), false],
  ['a title label inside', ios('Button', [0, 47, 90, 44], 'Abmelden', text('Abmelden', 58, 4)), false],
])('whether a bar button with %s is the way back', (_, item, isBack) => {
  expect(read(iosApp(navBar('Inbox', item))).back !== undefined).toBe(isBack);
});
