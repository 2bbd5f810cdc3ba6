import type { AppRun } from '../model/app.js';
import type { Display } from '../model/hardware.js';

export const COLOURS = {
  ink: '#1c1c1e',
  muted: '#66666c',
  faint: '#a5a5ab',
  line: '#dcdce0',
  page: '#f2f2f7',
  card: '#ffffff',
  system: '#0a6cff',
  on: '#34c759',
  danger: '#d92d20',
};

/** What laying out an app's views depends on. */
export interface Ui {
  run: AppRun;
  display: Display;
  accent: string;
  textScale: number;
  bold: boolean;
}

export function box(width: number, height: number, fill: string, radius = 0, attributes = ''): string {
  return `<rect width="${width}" height="${height}" rx="${radius}" fill="${fill}" ${attributes}/>`;
}

export function moved(x: number, y: number, svg: string): string {
  return `<g transform="translate(${x} ${y})">${svg}</g>`;
}

/** Counts periods for something that moves by itself, and stops while its app hangs. */
export function beat({ run }: Ui, periodMs: number): number {
  return run.frozen ? 0 : run.phone.timeline.tick(periodMs);
}
