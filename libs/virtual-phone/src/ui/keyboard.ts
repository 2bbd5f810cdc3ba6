import type { AppRun } from '../model/app.js';
import { rect } from '../model/geometry.js';
import type { Display } from '../model/hardware.js';
import { BACKSPACE, pressKey, RETURN } from '../model/typing.js';
import type { View } from '../model/view.js';
import { drawText } from './text.js';
import { box, moved } from './theme.js';

const LAYOUTS = {
  lower: ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'],
  upper: ['QWERTYUIOP', 'ASDFGHJKL', 'ZXCVBNM'],
  symbols: ['1234567890', '-/:;()&@"', ".,?!'+_"],
};

/** The keyboard, wherever its slide has brought it; nothing once it has left. */
export function keyboardView(run: AppRun, display: Display): View | undefined {
  const { keyboard, focus, phone } = run;
  if (!keyboard || (!focus && !keyboard.animation.running)) return undefined;
  const { width, height, keyboardHeight, safe } = display;
  const unit = (width - 2 * safe.side) / 10;
  const rowHeight = Math.floor((keyboardHeight - 2 * safe.bottom - 8) / 4);

  const key = (label: string, row: number, column: number, span: number, onTap: () => void, cap = label): View => {
    const frame = rect(Math.round(safe.side + column * unit), 8 + row * rowHeight, Math.round(span * unit), rowHeight);
    const fill = label.length === 1 || label === 'space' ? '#fff' : '#adb3bc';
    const paint = (): string =>
      moved(3, 4, box(frame.width - 6, rowHeight - 10, fill, 6)) +
      drawText(cap, frame.width / 2, rowHeight / 2 - 2, { size: cap.length > 1 ? 16 : 22, align: 'middle' });
    return { role: 'key', label, frame, paint, onTap };
  };
  const typing = (text: string) => (): void => pressKey(phone, text);
  const switching = (layout: keyof typeof LAYOUTS) => (): void => {
    keyboard.layout = keyboard.layout === layout ? 'lower' : layout;
  };

  const letters = LAYOUTS[keyboard.layout].flatMap((line, row) =>
    [...line].map((letter, column) => key(letter, row, column + (10 - line.length) / 2, 1, typing(letter))),
  );
  const children = [
    ...letters,
    key('shift', 2, 0, 1.4, switching('upper'), '⇧'),
    key('delete', 2, 8.6, 1.4, typing(BACKSPACE), '⌫'),
    key('numbers', 3, 0, 2.5, switching('symbols'), keyboard.layout === 'symbols' ? 'ABC' : '123'),
    key('space', 3, 2.5, 5, typing(' ')),
    { ...key(focus?.behaviour.returnKey ?? 'return', 3, 7.5, 2.5, typing(RETURN)), name: 'returnKey' },
  ];
  const raised = focus ? keyboard.animation.eased : 1 - keyboard.animation.eased;
  const frame = rect(0, height - Math.round(keyboardHeight * raised), width, keyboardHeight);
  return { role: 'keyboard', frame, solid: true, paint: () => box(width, keyboardHeight, '#d3d6dc'), children };
}
