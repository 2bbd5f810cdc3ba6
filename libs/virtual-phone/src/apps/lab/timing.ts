import type { Rect } from '../../model/geometry.js';
import type { View } from '../../model/view.js';
import type { Column } from '../../ui/column.js';
import { spinner } from '../../ui/controls.js';
import { beat, box, type Ui } from '../../ui/theme.js';
import type { Trap } from './trap.js';

const BANNER = { delayMs: 600, ms: 3000 };
const LOADING_MS = 1200;
const FREEZE_MS = 3000;
const VIDEO = { frames: 12, frameMs: 100 };

function addSpinner(column: Column): void {
  column.add(36, ({ x, y, width }) => spinner(column.ui, Math.round(x + width / 2 - 18), y));
}

function video(ui: Ui, frame: Rect): View {
  const phase = (beat(ui, VIDEO.frameMs) % VIDEO.frames) / VIDEO.frames;
  const ball = `<circle cx="${40 + phase * (frame.width - 80)}" cy="${frame.height / 2}" r="30" fill="#ffd166"/>`;
  const paint = (): string => box(frame.width, frame.height, `hsl(${220 + phase * 90},55%,35%)`, 14) + ball;
  return { role: 'image', id: 'video', label: 'Video', frame, paint };
}

export const TIMING_TRAPS: Trap[] = [
  {
    name: 'banner',
    title: 'Banner',
    build: ({ run, target, after }) => {
      const send = (): void =>
        after(BANNER.delayMs, () => run.phone.showBanner('Lab', 'Your code is 481516', BANNER.ms));
      return {
        opened: send,
        action: target('target', 'Edit'),
        body: (column) => {
          column.note('A banner is on its way. It covers the navigation bar.');
          column.button({ id: 'send-banner', label: 'Send another', onTap: send });
        },
      };
    },
  },
  {
    name: 'spinner',
    title: 'Endless spinner',
    build: ({ target }) => ({
      body: (column) => {
        addSpinner(column);
        column.button(target('target', 'Continue'));
      },
    }),
  },
  {
    name: 'loading',
    title: 'Finite load',
    build: ({ target, after }) => {
      let loaded = false;
      const load = (): void => {
        loaded = false;
        after(LOADING_MS, () => (loaded = true));
      };
      return {
        opened: load,
        body: (column) => {
          if (!loaded) return addSpinner(column);
          column.text('Loaded 3 results', { id: 'result' });
          column.button(target('target', 'Continue'));
          column.button({ id: 'reload', label: 'Load again', look: 'outlined', onTap: load });
        },
      };
    },
  },
  {
    name: 'video',
    title: 'Video and clock',
    build: ({ target }) => ({
      body: (column) => {
        column.add(200, (frame) => video(column.ui, frame));
        const time = new Date(beat(column.ui, 1000) * 1000).toISOString().slice(11, 19);
        column.heading(time, { id: 'clock', align: 'middle' });
        column.button(target('target', 'Like'));
      },
    }),
  },
  {
    name: 'freeze',
    title: 'Frozen app',
    build: ({ run, hit, target }) => ({
      body: (column) => {
        const freeze = (): void => {
          hit('freeze');
          run.phone.faults.freeze(FREEZE_MS);
        };
        column.button({ id: 'freeze', label: `Freeze for ${FREEZE_MS / 1000} seconds`, onTap: freeze });
        column.button({ ...target('target', 'Continue'), look: 'outlined' });
      },
    }),
  },
];
