import { rect } from '../../model/geometry.js';
import { Scroller } from '../../model/scroller.js';
import { button } from '../../ui/controls.js';
import { upTo, type Trap } from './trap.js';

const GLIDE = { points: 2400, ms: 2000 };
const CARD = { width: 150, step: 162 };
const FRUITS = ['Apple', 'Banana', 'Cherry', 'Damson', 'Elderberry', 'Fig', 'Grape', 'Kiwi'];

export const LIST_TRAPS: Trap[] = [
  {
    name: 'recycling',
    title: 'Recycled rows',
    build: ({ hit }) => ({
      kind: 'list',
      body: (column) =>
        column.lazyRows(upTo(500), (number) => ({
          id: 'message',
          name: `message-${number}`,
          title: `Message ${number}`,
          subtitle: `From sender ${(number * 7) % 23}`,
          onTap: () => hit(`message-${number}`),
        })),
    }),
  },
  {
    name: 'gliding',
    title: 'Still gliding',
    build: ({ run, row }) => {
      // The app scrolls the list itself, so this glides on every profile.
      const glide = (): void => {
        const scroller = run.top?.scroller;
        scroller?.glideTo(scroller.offset < GLIDE.points / 2 ? GLIDE.points : 0, GLIDE.ms);
      };
      return {
        kind: 'list',
        opened: glide,
        action: { id: 'glide', label: 'Glide', onTap: glide },
        body: (column) => column.rows(upTo(80).map((number) => row(`row-${number}`, `Row ${number}`))),
      };
    },
  },
  {
    name: 'shifting',
    title: 'Shifting layout',
    build: ({ hit }) => {
      const picked: string[] = [];
      const pick = (fruit: string): void => {
        picked.push(fruit);
        hit(fruit.toLowerCase());
      };
      return {
        action: { id: 'start-over', label: 'Reset', onTap: () => (picked.length = 0) },
        body: (column) => {
          for (const fruit of picked) column.note(`Picked ${fruit}`);
          const left = FRUITS.filter((fruit) => !picked.includes(fruit));
          column.rows(left.map((fruit) => ({ id: fruit.toLowerCase(), title: fruit, onTap: () => pick(fruit) })));
        },
      };
    },
  },
  {
    name: 'long-list',
    title: '200 rows',
    build: ({ row }) => ({
      kind: 'list',
      body: (column) => column.rows(upTo(200).map((number) => row(`row-${number}`, `Row ${number}`))),
    }),
  },
  {
    name: 'carousel',
    title: 'Carousel',
    build: ({ run, target }) => {
      const scroller = new Scroller(run.phone.timeline, 'x');
      const numbers = upTo(12);
      return {
        kind: 'fixed',
        body: (column) =>
          column.add(160, ({ x, y, height }) => {
            const { width } = column.ui.display;
            scroller.range = 2 * x + (numbers.length - 1) * CARD.step + CARD.width - width;
            const children = numbers.map((number) =>
              button(
                column.ui,
                rect(x + (number - 1) * CARD.step, 0, CARD.width, height),
                target(`card-${number}`, `Card ${number}`),
              ),
            );
            return { role: 'scroll', id: 'carousel', frame: rect(0, y, width, height), scroller, children };
          }),
      };
    },
  },
];
