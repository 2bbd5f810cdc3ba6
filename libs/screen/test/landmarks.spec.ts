import { alert, android, androidApp, hierarchy, ios, iosApp, read } from './trees.js';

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
