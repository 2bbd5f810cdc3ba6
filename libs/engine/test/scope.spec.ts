import { android, FULL, hierarchy, read } from '../../screen/test/trees.js';
import { Scope } from '../src/scope.js';

const window = (app, frame, ...children) => android('FrameLayout', frame, { package: app }, children);
const words = (text, y) => android('TextView', [20, y, 200, 20], text);
const mine = (frame = FULL) => window('com.mine', frame, words('Mine', 600));

it.each([
  [
    'the other half of a split screen',
    [window('com.bank', [0, 0, 390, 440], words('9000', 90)), mine([0, 450, 390, 394])],
  ],
  ["another app's toast", [mine(), android('Toast', [0, 0, 0, 0], { package: 'com.bank', text: '9000' })]],
])('a session for named apps is not shown %s', (_, windows) => {
  const scope = new Scope(['com.mine']);
  const screen = scope.filter(read(hierarchy(...windows)));
  expect([screen.elements, scope.allowsPicture(screen), scope.isOutside(screen)]).toEqual([[], false, true]);
});

it("a maker's handle at the edge does not hide the app", () => {
  const scope = new Scope(['com.mine']);
  const screen = read(hierarchy(mine(), window('com.maker.edge', [380, 200, 10, 120])));
  expect(scope.filter(screen)).toMatchObject({ app: { id: 'com.mine' }, elements: [{ sight: 'visible' }] });
});
