import { filling, rect, type Rect } from '../../model/geometry.js';
import { TextInput } from '../../model/text-input.js';
import type { View } from '../../model/view.js';
import type { Column } from '../../ui/column.js';
import { button } from '../../ui/controls.js';
import { tabBarTop } from '../../ui/page.js';
import { rowHeight, type Row } from '../../ui/row.js';
import { COLOURS } from '../../ui/theme.js';
import { upTo, type Bench, type Trap } from './trap.js';

/** A list whose row `target` starts at `top` until the list is scrolled. */
function listWithTargetAt(column: Column, { row }: Bench, top: number): void {
  const height = rowHeight(column.ui, false);
  const above = Math.floor((top - column.y) / height);
  column.y = top - above * height;
  const filler = (number: number): Row => row(`row-${number}`, `Row ${number}`);
  column.rows([...upTo(above).map(filler), row('target', 'Target row'), ...upTo(3).map((n) => filler(above + n))]);
}

/** A page with the button `target` under `cover`, and the button `free` under nothing. */
function coveredButton(name: string, title: string, cover: (frame: Rect, bench: Bench, column: Column) => View): Trap {
  return {
    name,
    title,
    build: (bench) => ({
      body: (column) => {
        column.add(column.controlHeight, (frame) => [
          button(column.ui, frame, bench.target('target', 'Pay now')),
          cover(frame, bench, column),
        ]);
        column.button({ ...bench.target('free', 'Pay later'), look: 'outlined' });
      },
    }),
  };
}

export const COVER_TRAPS: Trap[] = [
  {
    name: 'tab-bar',
    title: 'Under the tab bar',
    build: (bench) => ({
      kind: 'list',
      tabs: (['map', 'people', 'person'] as const).map((icon, index) => ({
        ...bench.target(`tab-${index + 1}`, `Tab ${index + 1}`),
        icon,
        selected: index === 0,
      })),
      body: (column) => listWithTargetAt(column, bench, tabBarTop(column.ui) + 2),
    }),
  },
  {
    name: 'home-strip',
    title: 'In the gesture strip',
    build: (bench) => ({
      kind: 'list',
      body: (column) => listWithTargetAt(column, bench, column.ui.display.height - column.ui.display.safe.bottom),
    }),
  },
  {
    name: 'keyboard',
    title: 'Under the keyboard',
    build: ({ run, target }) => {
      const input = new TextInput({ returnKey: 'done' });
      return {
        opened: () => run.setFocus(input),
        body: (column) => column.field({ id: 'note', label: 'Note', placeholder: 'Write a note', input }),
        pinned: (ui) => {
          const { width, height, safe } = ui.display;
          const frame = rect(safe.side + 16, height - safe.bottom - 66, width - 2 * safe.side - 32, 50);
          return [button(ui, frame, target('target', 'Send'))];
        },
      };
    },
  },
  {
    name: 'sheet',
    title: 'Under a sheet',
    build: ({ run, target }) => {
      const open = (): void =>
        run.showSheet({
          title: 'Share',
          body: (column) => {
            column.button(target('copy-link', 'Copy link'));
            column.button({ id: 'close-sheet', label: 'Close', look: 'outlined', onTap: () => run.closeSheet() });
          },
        });
      return {
        opened: open,
        body: (column) => {
          column.button({ id: 'open-sheet', label: 'Share…', look: 'outlined', onTap: open });
          column.y = Math.round(column.ui.display.height * 0.65);
          column.button(target('target', 'Pay now'));
        },
      };
    },
  },
  coveredButton('overlay', 'Clear overlay', (frame, { hit }) => ({
    role: 'group',
    name: 'overlay',
    frame,
    onTap: () => hit('overlay'),
  })),
  {
    name: 'container',
    title: 'Clear container',
    build: ({ target }) => ({
      body: (column) => column.button(target('target', 'Pay now')),
      pinned: (ui) => {
        const floating = rect(ui.display.width - ui.display.safe.side - 96, ui.display.height - 110, 80, 56);
        return [
          { role: 'group', frame: filling(ui.display), children: [button(ui, floating, target('floating', 'Help'))] },
        ];
      },
    }),
  },
  coveredButton('pass-through', 'Labelled cover', (frame) => ({
    role: 'group',
    id: 'cover',
    label: 'Decoration',
    frame,
  })),
  coveredButton('hidden-overlay', 'Hidden overlay', (frame, { hit }) => ({
    role: 'group',
    name: 'overlay',
    frame,
    undisclosed: true,
    onTap: () => hit('overlay'),
  })),
  coveredButton('partly-covered', 'Partly covered', (frame, { target }, { ui }) =>
    button(
      ui,
      { ...frame, width: Math.round(frame.width * 0.65) },
      { ...target('cover', 'Special offer'), colour: COLOURS.ink },
    ),
  ),
];
