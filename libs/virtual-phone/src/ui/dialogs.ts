import type { Alert, AppRun } from '../model/app.js';
import { filling, rect, type Size } from '../model/geometry.js';
import type { Display } from '../model/hardware.js';
import type { Banner } from '../model/phone.js';
import type { Animation } from '../model/timeline.js';
import type { View } from '../model/view.js';
import { Column } from './column.js';
import { tile } from './icons.js';
import { centredText, textView } from './text.js';
import { box, COLOURS, moved, type Ui } from './theme.js';

const ALERT_WIDTH = 280;
const ALERT_BUTTON = 46;
const BANNER_HEIGHT = 67;

function scrim(size: Size, strength: number, onTap?: () => void): View {
  const paint = (): string => box(size.width, size.height, '#000', 0, `opacity="${0.3 * strength}"`);
  return { role: 'group', name: 'scrim', frame: filling(size), solid: true, paint, onTap };
}

/** Two buttons stand side by side, and any other number in a stack. */
export function alertViews(size: Size, shown: { content: Alert; animation: Animation }, close: () => void): View[] {
  const { title, message, buttons } = shown.content;
  const heading = textView(title, 16, 20, ALERT_WIDTH - 32, { weight: 600, align: 'middle' });
  const body = textView(message, 16, 26 + heading.frame.height, ALERT_WIDTH - 32, { size: 13, align: 'middle' });
  const top = body.frame.y + body.frame.height + 18;
  const across = buttons.length === 2 ? 2 : 1;
  const width = ALERT_WIDTH / across;
  const choices = buttons.map(({ id, label, destructive, onTap }, index): View => {
    const column = index % across;
    return {
      role: 'button',
      id,
      label,
      frame: rect(column * width, top + Math.floor(index / across) * ALERT_BUTTON, width, ALERT_BUTTON),
      paint: () => box(width, 0.5, COLOURS.faint) + (column ? box(0.5, ALERT_BUTTON, COLOURS.faint) : ''),
      children: [centredText(label, width, ALERT_BUTTON, { colour: destructive ? COLOURS.danger : COLOURS.system })],
      onTap: () => {
        close();
        onTap?.();
      },
    };
  });
  const height = top + (buttons.length / across) * ALERT_BUTTON;
  const alert: View = {
    role: 'alert',
    name: 'alert',
    label: title,
    frame: rect(
      Math.round((size.width - ALERT_WIDTH) / 2),
      Math.round((size.height - height) / 2),
      ALERT_WIDTH,
      height,
    ),
    solid: true,
    opacity: shown.animation.eased,
    paint: () => box(ALERT_WIDTH, height, '#f6f6f8', 16),
    children: [heading, body, ...choices],
  };
  return [scrim(size, shown.animation.eased), alert];
}

export function sheetViews(ui: Ui, { content, open, animation }: NonNullable<AppRun['sheet']>): View[] {
  if (!open && !animation.running) return [];
  const { width, height, safe } = ui.display;
  const column = new Column(ui, 28);
  column.heading(content.title, { size: 22 });
  content.body(column);
  const tall = Math.max(column.y + safe.bottom, Math.round(height * 0.45));
  const raised = open ? animation.eased : 1 - animation.eased;
  const close = (): void => ui.run.closeSheet();
  const sheet: View = {
    role: 'sheet',
    name: 'sheet',
    frame: rect(0, height - Math.round(tall * raised), width, tall),
    paint: () => box(width, tall + 20, COLOURS.page, 20) + moved(width / 2 - 18, 6, box(36, 5, COLOURS.faint, 2.5)),
    children: column.views,
    onDrag: (from, to) => {
      if (to.y - from.y > tall / 4) close();
    },
  };
  return [scrim(ui.display, raised, close), sheet];
}

export function bannerView({ width, safe }: Display, { title, body, animation }: Banner, close: () => void): View {
  const wide = Math.min(width - 16, 420);
  const y = Math.round((Math.max(safe.top, 8) + BANNER_HEIGHT) * animation.eased) - BANNER_HEIGHT;
  return {
    role: 'banner',
    name: 'banner',
    label: `${title}, ${body}`,
    frame: rect(Math.round((width - wide) / 2), y, wide, BANNER_HEIGHT),
    paint: () =>
      box(wide, BANNER_HEIGHT, '#e6e6ea', 20, `stroke="${COLOURS.faint}" stroke-width="0.5"`) +
      moved(14, 14, tile('bubble', 38, COLOURS.on)),
    children: [
      textView(title, 64, 14, wide - 80, { size: 15, weight: 600, lines: 1 }),
      textView(body, 64, 33, wide - 80, { size: 15, lines: 1 }),
    ],
    onTap: close,
    onDrag: close,
  };
}
