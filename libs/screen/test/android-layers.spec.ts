import { android, androidApp, FULL, hierarchy, named, read } from './trees.js';

const press = (text, frame, more = {}) => android('Button', frame, { text, clickable: true, ...more });
const list = (top, ...names) =>
  android(
    'ListView',
    [0, 90, 390, 600],
    {},
    names.map((name, row) => {
      const y = top + row * 60;
      return android('LinearLayout', [0, y, 390, 60], {}, android('TextView', [60, y + 20, 100, 20], name));
    }),
  );
const ordered = (...children) => hierarchy(android('FrameLayout', FULL, { 'drawing-order': 0 }, children));
const aimed = ({ elements }) => elements.filter(({ aim, cover }) => aim && !cover).map(({ texts }) => texts[0]);

test.each([true, false])('of two pages in one place only the front one is listed (clickable: %s)', (clickable) => {
  const page = (rows) => android('RelativeLayout', [0, 40, 390, 650], { clickable }, rows);
  const stack = android('FrameLayout', [0, 40, 390, 650], {}, page(list(90, 'A', 'B')), page(list(120, 'C', 'D')));
  const screen = read(androidApp(press('Top', [0, 0, 90, 40]), stack, press('OK', [0, 700, 90, 44])));
  expect(aimed(screen)).toEqual(['Top', 'C', 'D', 'OK']);
  expect(named(screen, 'A')).toBeUndefined();
  expect(screen.scrollers).toHaveLength(1);
});

test('a see-through layer of buttons leaves the page under it, and the rows of an earlier list do not float', () => {
  const layer = (child) => android('FrameLayout', FULL, {}, child);
  expect(aimed(read(androidApp(layer(list(90, 'A')), layer(press('Add', [300, 700, 60, 60])))))).toEqual(['A', 'Add']);
  expect(aimed(read(androidApp(list(90, 'A', 'B'), list(120, 'C'))))).toContain('C');
});

describe('a drawer', () => {
  const page = (order) => android('FrameLayout', FULL, { 'drawing-order': order }, list(90, 'Chat'));
  const drawer = (order) =>
    android('FrameLayout', [0, 0, 320, 844], { 'drawing-order': order }, press('Settings', [0, 720, 320, 44]));

  test('covers the page when drawn over it, and is shut when drawn beneath', () => {
    const open = read(ordered(page(1), drawer(2)));
    expect(aimed(open)).toEqual(['Settings']);
    expect(open.sheet.outside.x).toBeGreaterThan(320);
    expect(read(ordered(page(2), drawer(1))).elements.map(({ texts }) => texts[0])).toEqual(['Chat']);
  });

  test('leaves no aim inside it when the source does not say which is on top', () => {
    const screen = read(androidApp(page(undefined), drawer(undefined)));
    expect(named(screen, 'Chat').aim.x).toBeGreaterThan(320);
    expect(named(screen, 'Settings').sight).toBe('visible');
    expect(named(screen, 'Settings').aim).toBeUndefined();
  });

  test('is not a pane beside the content', () => {
    const content = android('FrameLayout', FULL, {}, press('Open', [330, 100, 60, 44]));
    expect(aimed(read(androidApp(content, drawer(undefined)))).sort()).toEqual(['Open', 'Settings']);
  });
});

test('a clickable view without words surely takes the touch, unless it is a touch area or may be a background', () => {
  const frame = [16, 100, 120, 44];
  const glass = (area, order?) => android('View', area, { clickable: true, 'drawing-order': order });
  const aimOf = (source) => named(read(source), 'Pay').aim;
  expect(aimOf(androidApp(press('Pay', frame), glass(frame)))).toBeUndefined();
  expect(aimOf(ordered(press('Pay', frame, { 'drawing-order': 1 }), glass([0, 90, 390, 200], 2)))).toBeUndefined();
  expect(aimOf(androidApp(press('Pay', frame), glass([0, 100, 390, 44])))).toBeDefined();
  expect(aimOf(androidApp(press('Pay', frame, { clickable: false }), glass(frame)))).toBeDefined();
});

test('a surface is blind only where nothing is listed over it', () => {
  const over = (...tops) =>
    read(androidApp(android('SurfaceView', FULL), ...tops.map((y) => press(`At ${y}`, [16, y, 358, 44])))).blind;
  expect(over(100, 300, 500, 700)).toBeUndefined();
  expect(over(700)).toEqual({ reason: 'empty', frame: { x: 0, y: 0, width: 390, height: 700 } });
});

test('a thin heads-up window is a banner, and a status bar is chrome however much of a turned screen it takes', () => {
  const system = (frame, ...children) => android('FrameLayout', frame, { package: 'com.android.systemui' }, children);
  const app = android('FrameLayout', FULL, { package: 'com.example.shop' }, press('Edit', [300, 10, 80, 44]));
  const row = android('FrameLayout', [0, 0, 390, 60], { id: 'expandableNotificationRow', clickable: true });
  expect(named(read(hierarchy(app, system([0, 0, 390, 60], row))), 'Edit').sight).toBe('under_banner');
  const bar = system([0, 0, 390, 70], android('TextView', [10, 10, 60, 20], '9:41'));
  expect(read(hierarchy(app, bar)).app.id).toBe('com.example.shop');
});

test('a row that has scrolled under the status bar of an edge-to-edge app is not aimed at', () => {
  const rows = [press('Top', [0, 0, 390, 34]), press('Next', [0, 34, 390, 60])];
  const screen = read(androidApp(android('ScrollView', FULL, { scrollable: true }, rows)));
  expect(named(screen, 'Top').aim).toBeUndefined();
  expect(named(screen, 'Next').aim.y).toBeGreaterThan(52);
});
