import { rect, type Rect } from '../model/geometry.js';
import type { View } from '../model/view.js';
import { scaled, toggle, type Bound } from './controls.js';
import { icon, tile, type IconName } from './icons.js';
import { lineHeight, textView, type TextStyle } from './text.js';
import { box, COLOURS, moved, type Ui } from './theme.js';

export interface Row {
  title: string;
  id?: string;
  name?: string;
  slot?: number;
  subtitle?: string;
  /** Shown at the right. */
  detail?: string;
  tile?: { icon: IconName; colour: string };
  /** The row leads to another page, and shows a chevron. */
  leads?: boolean;
  toggle?: Pick<Bound<boolean>, 'value' | 'onChange'>;
  /** A button of the row's own, at the right. */
  accessory?: (frame: Rect) => View;
  onTap?: () => void;
}

const SUBTITLE: TextStyle = { size: 14, colour: COLOURS.muted, lines: 1 };

export function rowHeight(ui: Ui, hasSubtitle: boolean): number {
  return lineHeight(scaled(ui)) + (hasSubtitle ? lineHeight(scaled(ui, SUBTITLE)) + 4 : 0) + 24;
}

/** What stands at a row's right end, from the outside in. */
function trailing(ui: Ui, { width, height }: Rect, row: Row): View[] {
  const views: View[] = [];
  const right = width - 16;
  if (row.toggle) {
    views.push(toggle(right - 51, Math.round((height - 31) / 2), { id: row.id, label: row.title, ...row.toggle }));
  }
  if (row.accessory) views.push(row.accessory(rect(right - 80, 4, 80, height - 8)));
  if (row.leads) {
    const frame = rect(right - 12, Math.round(height / 2) - 7, 14, 14);
    views.push({ role: 'chevron', frame, paint: () => icon('forward', 14, COLOURS.faint) });
  }
  if (row.detail) {
    const style = scaled(ui, { colour: COLOURS.muted, align: 'end', lines: 1 });
    const room = Math.round(width * 0.5);
    const top = Math.round((height - lineHeight(style)) / 2);
    views.push(textView(row.detail, (row.leads ? right - 20 : right) - room, top, room, style));
  }
  return views;
}

export function rowView(ui: Ui, frame: Rect, row: Row, ends: { first: boolean; last: boolean }): View {
  const { width, height } = frame;
  const children: View[] = [];
  const tileSize = row.subtitle ? 44 : 30;
  const left = row.tile ? 28 + tileSize : 16;
  if (row.tile) {
    const { icon: name, colour } = row.tile;
    const tileFrame = rect(16, Math.round((height - tileSize) / 2), tileSize, tileSize);
    children.push({ role: 'image', frame: tileFrame, paint: () => tile(name, tileSize, colour) });
  }
  const extras = trailing(ui, frame, row);
  const room = (extras.at(-1)?.frame.x ?? width - 8) - 8 - left;
  const title = scaled(ui, { lines: 1, ...(row.subtitle && { weight: 600 }) });
  children.push(textView(row.title, left, 12, room, title));
  if (row.subtitle) children.push(textView(row.subtitle, left, 16 + lineHeight(title), room, scaled(ui, SUBTITLE)));

  const paint = (): string => {
    const half = box(width, height / 2, COLOURS.card);
    const top = ends.first ? '' : half;
    const bottom = ends.last
      ? ''
      : moved(0, height / 2, half) + moved(left, height - 0.5, box(width - left, 0.5, COLOURS.line));
    return box(width, height, COLOURS.card, 12) + top + bottom;
  };
  const { name, slot, onTap } = row;
  const id = row.toggle ? undefined : row.id;
  return {
    role: 'cell',
    frame,
    id,
    name,
    slot,
    label: row.title,
    onTap,
    paint,
    children: [...children, ...extras.reverse()],
  };
}
