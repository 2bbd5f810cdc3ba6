import { visualChecksOf } from '#script';
import { readAmong } from './playing.js';

const read = (...steps) => readAmong({ 'a.json': JSON.stringify({ steps }) });
const compare = (name, rest) => ({ tool: 'compare_screen', name, ...rest });
const expecting = (expect) => ({ tool: 'back', expect });

test('both forms of a visual check are read, also within blocks', () => {
  const ignore = ['Ad', { id: 'clock' }, { x: 0, y: 0, width: 10, height: 10 }];
  const { script } = read(compare('a', { ignore }), { sequence: [expecting({ matches: 'b', threshold: 2, ignore })] });
  expect(visualChecksOf(script).map(({ name }) => name)).toEqual(['a', 'b']);
});

test.each([
  ['differ only in case', compare('Home'), expecting({ matches: 'home' })],
  ['ASCII', compare('größe')],
  ['ASCII', compare('../up')],
  ['ASCII', expecting({ matches: 'NUL' })],
  ['variable', compare('${page}')],
  ['could never fail', compare('home', { update: true })],
  ['one comparison', compare('a', { expect: { matches: 'b' } })],
  ['one session', compare('a', { ignore: ['e3'] })],
  ['width', compare('a', { ignore: [{ x: 1, y: 1 }] })],
  ['need matches', expecting({ text: 'Hi', threshold: 1 })],
  ['exactly one', expecting({ matches: 'a', gone: true })],
])('a check is refused: %s', (words, ...steps) => {
  expect(read(...steps).problems).toMatchObject([{ message: expect.stringContaining(words) }]);
});
