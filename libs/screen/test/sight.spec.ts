import { contains, elementAt, isControl } from '#screen';
import fc from 'fast-check';
import {
  alert,
  android,
  androidApp,
  button,
  cell,
  FULL,
  hierarchy,
  ios,
  iosApp,
  iosWindows,
  layer,
  named,
  navBar,
  read,
  table,
  text,
} from './trees.js';

const tabBar = ios('TabBar', [0, 761, 390, 83], 'Tab Bar', button('Home', 765));
const keyboard = ios(
  'Other',
  [0, 540, 390, 304],
  {},
  ios('Keyboard', [0, 580, 390, 210], {}, ios('Key', [4, 590, 40, 50], 'q')),
);
const sights = (screen) => Object.fromEntries(screen.elements.map(({ texts, sight }) => [texts[0], sight]));

test('bars hide the rows that scroll under them, and bound the viewport', () => {
  const rows = [cell('A', -60), cell('B', 40), cell('C', 70), cell('D', 770), cell('E', 900)];
  const screen = read(iosApp(navBar('List'), table(rows), tabBar));
  expect(sights(screen)).toMatchObject({
    A: 'off_screen',
    B: 'under_bar',
    C: 'visible',
    D: 'under_tab_bar',
    E: 'off_screen',
  });
  expect(named(screen, 'C').aim.y).toBeGreaterThan(91);
  expect(named(screen, 'Home')).toMatchObject({ role: 'tab', sight: 'visible' });
  expect(screen.scrollers).toMatchObject([{ viewport: { y: 91, height: 670 }, more: { before: true, after: true } }]);
});

test('the keyboard hides what is under it, suggestions included, and its keys are not listed', () => {
  const screen = read(iosWindows([layer(button('Above', 400), button('Under', 545))], [layer(keyboard)]));
  expect(sights(screen)).toEqual({ Above: 'visible', Under: 'under_keyboard' });
  expect(screen.keyboard).toEqual({ frame: { x: 0, y: 540, width: 390, height: 304 }, hide: undefined });
});

test('a Done button above the keys hides the keyboard', () => {
  const accessory = ios('Toolbar', [0, 496, 390, 44], {}, button('Done', 496, 300, 80));
  const screen = read(iosWindows([layer(text('Form', 100))], [layer(accessory, keyboard)]));
  expect(screen.keyboard.hide).toEqual({ x: 340, y: 518 });
});

test('an alert puts all else behind it', () => {
  const screen = read(iosWindows([layer(navBar('Cart'), button('Pay', 700)), layer(alert('Sure?', 'No', 'Yes'))]));
  expect(sights(screen)).toMatchObject({ Pay: 'behind_alert', Yes: 'visible' });
  expect(screen.alert).toMatchObject({ title: 'Sure?', buttons: [{ texts: ['No'] }, { texts: ['Yes'] }] });
});

test('a presented sheet covers the page, and offers its ways out', () => {
  const panel = ios('Other', [0, 500, 390, 344], {}, text('Share', 520), button('Close', 560));
  const screen = read(iosWindows([layer(button('Top', 100)), layer(ios('Other', FULL), panel)]));
  expect(sights(screen)).toEqual({ Top: 'covered', Share: 'visible', Close: 'visible' });
  expect(screen.sheet).toMatchObject({ frame: { y: 500 }, close: { texts: ['Close'] } });
  expect(screen.sheet.outside.y).toBeLessThan(500);
});

test('a sheet drawn inside the page covers all that is behind its backdrop', () => {
  const panel = ios('Other', [0, 500, 390, 344], {}, text('Share', 520), button('Close', 560));
  const screen = read(iosApp(button('Top', 100), button('Low', 700), ios('Other', FULL), panel));
  expect(named(screen, 'Low').sight).toBe('covered');
  expect(screen.sheet).toMatchObject({ frame: { y: 500 }, close: { texts: ['Close'] } });
  expect(named(screen, 'Top')).toMatchObject({ sight: 'covered', cover: { description: 'a sheet' } });
  const overCanvas = read(iosApp(navBar('Map', button('Edit', 47)), ios('Other', FULL), panel));
  expect(overCanvas.sheet).toBeUndefined();
});

test('a transparent container that spans the screen covers nothing', () => {
  const screen = read(iosWindows([layer(button('Buy', 100)), layer(button('Help', 700))], [layer(ios('Other', FULL))]));
  expect(named(screen, 'Buy')).toMatchObject({ sight: 'visible', aim: { x: 76, y: 122 }, cover: undefined });
  expect(screen.sheet).toBeUndefined();
});

test('a control covers surely, and a plain view leaves a doubt', () => {
  const under = (cover) => named(read(iosApp(button('Buy', 100), cover)), 'Buy');
  expect(under(button('Ad', 100))).toMatchObject({ sight: 'covered', cover: { description: 'button "Ad"' } });
  for (const view of [ios('Other', [16, 100, 120, 44]), ios('Other', FULL)]) {
    expect(under(view)).toMatchObject({ sight: 'visible', aim: { x: 76, y: 122 }, cover: {} });
  }
  for (const half of [button('Ad', 100, 16, 80), ios('Other', [16, 100, 80, 44])]) {
    expect(under(half)).toMatchObject({ sight: 'visible', aim: { x: 116, y: 122 }, cover: undefined });
  }
});

test('on Android a control hides another only when the source says which is drawn on top', () => {
  const press = (label, order) =>
    android('Button', [16, 100, 120, 44], { text: label, clickable: true, 'drawing-order': order });
  const unordered = read(androidApp(press('Buy', undefined), press('Ad', undefined)));
  expect(named(unordered, 'Buy')).toMatchObject({ sight: 'visible', cover: { description: 'button "Ad"' } });
  expect(named(unordered, 'Buy').aim).toBeUndefined();
  const ordered = hierarchy(android('FrameLayout', FULL, { 'drawing-order': 0 }, press('Buy', 2), press('Ad', 1)));
  expect(sights(read(ordered))).toEqual({ Buy: 'visible', Ad: 'covered' });
});

test('a clickable page covers the page under it, but not the header above it', () => {
  const line = (words, y) => android('TextView', [16, y, 200, 20], words);
  const page = android('FrameLayout', [0, 80, 390, 764], { clickable: true }, line('Front', 100));
  expect(sights(read(androidApp(line('Behind', 200), page)))).toEqual({ Behind: 'covered', Front: 'visible' });
  expect(sights(read(androidApp(line('Header', 40), page)))).toEqual({ Header: 'visible', Front: 'visible' });
});

test('a banner hides what is under it', () => {
  const banner = ios('Other', [8, 50, 374, 80], { id: 'NotificationShortLookView', label: 'Mail, Hello' });
  const screen = read(iosWindows([layer(button('Back', 60))], [layer(banner)]));
  expect(sights(screen)).toEqual({ Back: 'under_banner', 'Mail, Hello': 'visible' });
  expect(screen.banner).toBeDefined();
});

test("a row's aim avoids its controls, and a switch row aims at the switch", () => {
  const toggle = ios('Switch', [320, 206, 51, 31], { label: 'Wi-Fi', value: 1 });
  const screen = read(iosApp(table(cell('Milk', 100, button('Delete', 100, 150, 230)), cell('Wi-Fi', 200, toggle))));
  expect(named(screen, 'Milk').aim.x).toBeLessThan(150);
  expect(named(screen, 'Wi-Fi')).toMatchObject({ role: 'switch', checked: true, aim: { x: 345.5 } });
  expect(elementAt(screen, { x: 200, y: 120 }).texts).toEqual(['Delete']);
  expect(elementAt(screen, { x: 200, y: 400 })).toBeUndefined();
});

test('the home-gesture strip is never aimed at', () => {
  const screen = read(iosApp(table(cell('Edge', 780), cell('Strip', 824))));
  expect(named(screen, 'Edge').aim.y).toBeLessThan(810);
  expect(named(screen, 'Strip').sight).toBe('visible');
  expect(named(screen, 'Strip').aim).toBeUndefined();
  const low = android('Button', [0, 822, 390, 22], { text: 'Low', clickable: true });
  expect(named(read(androidApp(low)), 'Low').aim).toBeUndefined();
});

test("Android's windows are layered whatever their order in the source", () => {
  const press = (label, y) => android('Button', [60, y, 120, 44], { text: label, clickable: true });
  const page = android('FrameLayout', FULL, {}, press('Top', 100), press('Low', 700));
  const keys = android(
    'FrameLayout',
    [0, 540, 390, 304],
    { package: 'com.google.android.inputmethod.latin' },
    press('q', 600),
  );
  const title = android('TextView', [60, 320, 200, 30], { id: 'alertTitle', text: 'Sure?' });
  const dialog = android('FrameLayout', [30, 300, 330, 180], {}, title, press('OK', 420));
  expect(sights(read(hierarchy(keys, page)))).toEqual({ Top: 'visible', Low: 'under_keyboard' });
  expect(sights(read(hierarchy(dialog, page)))).toMatchObject({ Top: 'behind_alert', OK: 'visible' });
});

test('a sure aim is on its own control and on none that is drawn later', () => {
  const frame = fc.tuple(
    fc.nat(300),
    fc.nat(800),
    fc.integer({ min: 20, max: 300 }),
    fc.integer({ min: 20, max: 200 }),
  );
  fc.assert(
    fc.property(fc.array(frame, { minLength: 1, maxLength: 12 }), (frames) => {
      const { elements } = read(iosApp(frames.map((box, index) => ios('Button', box, String(index)))));
      expect(elements.filter(({ role }) => isControl(role))).toHaveLength(frames.length);
      for (const { aim, texts } of elements.filter(({ aim, cover }) => aim && !cover)) {
        const top = frames.findLastIndex(([x, y, width, height]) => contains({ x, y, width, height }, aim));
        expect(String(top)).toBe(texts[0]);
        expect(aim.y).toBeLessThan(810);
      }
    }),
    { seed: 2, numRuns: 300 },
  );
});
