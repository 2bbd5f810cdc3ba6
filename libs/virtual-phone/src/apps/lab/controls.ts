import { filling, rect } from '../../model/geometry.js';
import type { View } from '../../model/view.js';
import { button, slider, wheel, type ButtonOptions } from '../../ui/controls.js';
import { box, COLOURS } from '../../ui/theme.js';
import { upTo, type Trap } from './trap.js';

/** With the levels that an iPhone puts around every page, these make 60. */
const NESTED_GROUPS = 46;
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const YEARS = upTo(41).map((number) => String(1989 + number));

export const CONTROL_TRAPS: Trap[] = [
  {
    name: 'twins',
    title: 'Twin labels',
    build: ({ hit }) => ({
      body: (column) => {
        const twin = (name: string, label: string): ButtonOptions => ({ name, label, onTap: () => hit(name) });
        column.rows(
          ['Milk', 'Bread', 'Eggs'].map((title) => ({
            title,
            accessory: (frame) =>
              button(column.ui, frame, { ...twin(`delete-${title.toLowerCase()}`, 'Delete'), look: 'plain' }),
          })),
        );
        for (const section of ['Billing', 'Shipping']) {
          column.caption(section);
          column.button(twin(`continue-${section.toLowerCase()}`, 'Continue'));
        }
      },
    }),
  },
  {
    name: 'disabled',
    title: 'Disabled button',
    build: ({ target }) => {
      let enabled = false;
      return {
        body: (column) => {
          column.rows([
            { id: 'enable', title: 'I agree', toggle: { value: enabled, onChange: (on) => (enabled = on) } },
          ]);
          column.button({ ...target('target', 'Submit'), disabled: !enabled });
        },
      };
    },
  },
  {
    name: 'deep',
    title: '60 levels deep',
    build: ({ target }) => ({
      body: (column) =>
        column.add(column.controlHeight, (frame) => {
          let view: View = button(column.ui, filling(frame), target('target', 'Deep button'));
          for (let level = 0; level < NESTED_GROUPS; level++)
            view = { role: 'group', frame: filling(frame), children: [view] };
          return { ...view, frame };
        }),
    }),
  },
  {
    name: 'landscape',
    title: 'Landscape',
    build: ({ run, target }) => ({
      kind: 'fixed',
      body: (column) => {
        const { ui, left, width, y } = column;
        const bottom = ui.display.height - ui.display.safe.bottom - 66;
        const right = left + width - 150;
        column.views.push(
          button(ui, rect(left, y, 150, 50), target('top-left', 'Top left')),
          button(ui, rect(right, y, 150, 50), target('top-right', 'Top right')),
          button(ui, rect(left, bottom, 150, 50), target('bottom-left', 'Bottom left')),
          button(ui, rect(right, bottom, 150, 50), target('bottom-right', 'Bottom right')),
        );
        column.y = Math.round((y + bottom) / 2) + 14;
        column.note(`Orientation: ${run.phone.orientation}`, { id: 'orientation', align: 'middle' });
      },
    }),
  },
  {
    name: 'pickers',
    title: 'Wheels and slider',
    build: ({ hit }) => {
      const date = { month: 'March', year: '2000' };
      let volume = 0.5;
      const setVolume = (value: number): void => {
        volume = value;
        hit(`volume ${Math.round(value * 100)}%`);
      };
      return {
        body: (column) => {
          column.add(180, (frame) => {
            const half = Math.floor(frame.width / 2);
            const part = (id: 'month' | 'year', x: number, choices: string[]): View => {
              const onChange = (value: string): void => {
                date[id] = value;
                hit(`${id} ${value}`);
              };
              return wheel(rect(x, 0, half, frame.height), choices, { id, label: id, value: date[id], onChange });
            };
            const children = [part('month', 0, MONTHS), part('year', half, YEARS)];
            return { role: 'picker', frame, paint: () => box(frame.width, frame.height, COLOURS.card, 14), children };
          });
          column.caption('Volume');
          column.add(44, (frame) =>
            slider(column.ui, frame, { id: 'volume', label: 'Volume', value: volume, onChange: setVolume }),
          );
        },
      };
    },
  },
  {
    name: 'presses',
    title: 'Holds and taps',
    build: ({ hit, target }) => ({
      body: (column) => {
        column.button({ ...target('hold', 'Hold me'), onHold: () => hit('long press') });
        column.button({ ...target('double', 'Tap me twice'), onDoubleTap: () => hit('double tap') });
      },
    }),
  },
];
