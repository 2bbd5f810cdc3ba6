import { clamp, rect, type Rect } from '../model/geometry.js';
import type { View } from '../model/view.js';
import { button, field, scaled, type ButtonOptions, type FieldOptions } from './controls.js';
import { rowHeight, rowView, type Row } from './row.js';
import { lineHeight, textView, type TextStyle } from './text.js';
import { COLOURS, type Ui } from './theme.js';

const MARGIN = 16;
const GAP = 12;

/** Lays views out from top to bottom. */
export class Column {
  readonly views: View[] = [];
  readonly left: number;
  readonly width: number;

  constructor(
    readonly ui: Ui,
    public y: number,
    /** How far the page has scrolled, which decides the rows that a lazy list makes. */
    private readonly offset = 0,
  ) {
    this.left = ui.display.safe.side + MARGIN;
    this.width = ui.display.width - 2 * this.left;
  }

  space(height: number): void {
    this.y += height;
  }

  /** Gives the next `height` points to one view or several. */
  add(height: number, make: (frame: Rect) => View | View[]): void {
    this.views.push(...[make(rect(this.left, this.y, this.width, height))].flat());
    this.y += height + GAP;
  }

  text(label: string, style: TextStyle = {}): void {
    const view = textView(label, this.left, this.y, this.width, scaled(this.ui, style));
    this.add(view.frame.height, () => view);
  }

  heading(label: string, style: TextStyle = {}): void {
    this.text(label, { size: 28, weight: 700, ...style });
  }

  note(label: string, style: TextStyle = {}): void {
    this.text(label, { size: 15, colour: COLOURS.muted, ...style });
  }

  /** A small title for what comes next. */
  caption(label: string): void {
    this.text(label, { size: 13, weight: 600, colour: COLOURS.muted });
    this.space(-6);
  }

  get controlHeight(): number {
    return lineHeight(scaled(this.ui)) + 28;
  }

  button(options: ButtonOptions): void {
    this.add(this.controlHeight, (frame) => button(this.ui, frame, options));
  }

  field(options: FieldOptions): void {
    this.add(this.controlHeight - 4, (frame) => field(this.ui, frame, options));
  }

  rows(rows: Row[]): void {
    for (const [index, row] of rows.entries()) this.row(row, index, rows.length);
    this.space(2 * GAP);
  }

  /** Rows with subtitles, of which only those on the screen exist. Their views are recycled. */
  lazyRows<Item>(items: Item[], make: (item: Item) => Row): void {
    const count = items.length;
    const height = rowHeight(this.ui, true);
    const top = this.y;
    const slots = Math.ceil(this.ui.display.height / height) + 1;
    const first = clamp(Math.floor((this.offset - top) / height), 0, count);
    const end = clamp(Math.ceil((this.offset + this.ui.display.height - top) / height), 0, count);
    this.y = top + first * height;
    for (const [place, item] of items.slice(first, end).entries()) {
      this.row({ ...make(item), slot: (first + place) % slots }, first + place, count);
    }
    this.y = top + count * height + 2 * GAP;
  }

  private row(row: Row, index: number, count: number): void {
    const frame = rect(this.left, this.y, this.width, rowHeight(this.ui, row.subtitle !== undefined));
    this.views.push(rowView(this.ui, frame, row, { first: index === 0, last: index === count - 1 }));
    this.y += frame.height;
  }
}
