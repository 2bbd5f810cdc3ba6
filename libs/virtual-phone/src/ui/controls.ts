import type { Action } from '../model/app.js';
import { clamp, rect, type Rect } from '../model/geometry.js';
import type { TextInput } from '../model/text-input.js';
import type { View } from '../model/view.js';
import { icon } from './icons.js';
import { BODY_SIZE, centredText, drawMarkup, drawText, escapeXml, fitting, type TextStyle } from './text.js';
import { beat, box, COLOURS, moved, type Ui } from './theme.js';

export interface ButtonOptions extends Action {
  name?: string;
  look?: 'filled' | 'outlined' | 'plain';
  colour?: string;
  disabled?: boolean;
  onHold?: () => void;
  onDoubleTap?: () => void;
}

export interface FieldOptions {
  id?: string;
  label?: string;
  placeholder: string;
  input: TextInput;
  role?: 'field' | 'secureField' | 'searchField';
}

/** A value that a control shows and changes. */
export interface Bound<Value> {
  id?: string;
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

const CARET_BLINK_MS = 500;
/** More characters than any field is wide. */
const DRAWN_CHARACTERS = 200;
const THUMB_RADIUS = 14;
const WHEEL_ROW = 34;

export function scaled(ui: Ui, style: TextStyle = {}): TextStyle {
  const size = Math.round((style.size ?? BODY_SIZE) * ui.textScale);
  return { weight: ui.bold ? 600 : 400, ...style, size };
}

export function button(ui: Ui, frame: Rect, options: ButtonOptions): View {
  const { look = 'filled', colour: wanted = ui.accent, ...rest } = options;
  const colour = options.disabled ? COLOURS.faint : wanted;
  const { width, height } = frame;
  const shapes = {
    filled: box(width, height, colour, 14),
    outlined: box(width, height, COLOURS.card, 14, `stroke="${COLOURS.line}"`),
    plain: '',
  };
  const style = scaled(ui, { weight: 600, colour: look === 'filled' ? '#fff' : colour });
  const children = [centredText(options.label, width, height, style)];
  return { role: 'button', frame, ...rest, paint: () => shapes[look], children };
}

export function field(ui: Ui, frame: Rect, { role = 'field', ...options }: FieldOptions): View {
  const { input, placeholder } = options;
  const focused = ui.run.focus === input;
  const style = scaled(ui);
  const inset = role === 'searchField' ? 38 : 14;
  const room = frame.width - inset - 14;
  const mask = (text: string): string => (role === 'secureField' ? '•'.repeat([...text].length) : text);
  const caretShows = focused && (!ui.run.phone.timeline.animated || beat(ui, CARET_BLINK_MS) % 2 === 0);

  const paint = (): string => {
    const border = focused ? `stroke="${ui.accent}" stroke-width="1.5"` : `stroke="${COLOURS.line}"`;
    const middle = frame.height / 2;
    const tail = [...mask(input.before.slice(-DRAWN_CHARACTERS))].reverse().join('');
    const before = [...tail.slice(0, fitting(tail, room, style))].reverse().join('');
    const line = before + mask(input.after.slice(0, DRAWN_CHARACTERS));
    const after = line.slice(before.length, fitting(line, room + 1, style));
    const caret = focused ? `<tspan dx="-2" fill="${ui.accent}" fill-opacity="${caretShows ? 1 : 0}">|</tspan>` : '';
    return [
      box(frame.width, frame.height, COLOURS.card, 12, border),
      role === 'searchField' ? moved(11, middle - 10, icon('search', 20, COLOURS.muted)) : '',
      input.text ? '' : drawText(placeholder, inset, middle, { ...style, colour: COLOURS.faint }),
      drawMarkup(escapeXml(before) + caret + escapeXml(after), inset, middle, style),
    ].join('');
  };

  const onTap = ({ x }: { x: number }): void => {
    const overflows = fitting(input.text, room, style) < input.text.length;
    input.moveCaret(overflows || role === 'secureField' ? input.text.length : fitting(input.text, x - inset, style));
    ui.run.setFocus(input);
  };
  return { role, frame, ...options, value: mask(input.text), paint, onTap };
}

export function toggle(x: number, y: number, { id, label, value, onChange }: Bound<boolean>): View {
  return {
    role: 'switch',
    frame: rect(x, y, 51, 31),
    id,
    label,
    value: value ? 'on' : 'off',
    paint: () =>
      box(51, 31, value ? COLOURS.on : COLOURS.line, 15.5) +
      `<circle cx="${value ? 35.5 : 15.5}" cy="15.5" r="13.5" fill="#fff"/>`,
    onTap: () => onChange(!value),
  };
}

/** Its value runs from 0 to 1. Unless sliders jump, only a drag that starts on the thumb moves it. */
export function slider(ui: Ui, frame: Rect, { id, label, value, onChange }: Bound<number>): View {
  const track = frame.width - 2 * THUMB_RADIUS;
  const thumb = THUMB_RADIUS + track * value;
  const middle = frame.height / 2;
  const { slidersJump } = ui.run.phone.spec.hardware;
  const jump = ({ x }: { x: number }): void => onChange(clamp((x - THUMB_RADIUS) / track, 0, 1));
  return {
    role: 'slider',
    frame,
    id,
    label,
    value: `${Math.round(value * 100)}%`,
    paint: () =>
      moved(0, middle - 2, box(frame.width, 4, COLOURS.line, 2) + box(thumb, 4, ui.accent, 2)) +
      `<circle cx="${thumb}" cy="${middle}" r="${THUMB_RADIUS}" fill="#fff" stroke="${COLOURS.faint}"/>`,
    onTap: slidersJump ? jump : undefined,
    onDrag: (from, to) => {
      if (slidersJump) jump(to);
      else if (Math.abs(from.x - thumb) <= 1.5 * THUMB_RADIUS) onChange(clamp(value + (to.x - from.x) / track, 0, 1));
    },
    adjust: (wanted) => {
      onChange(Number(wanted));
      return true;
    },
  };
}

export function wheel(frame: Rect, choices: string[], { id, label, value, onChange }: Bound<string>): View {
  const index = choices.indexOf(value);
  const middle = frame.height / 2;
  const turn = (points: number): void => {
    onChange(choices[clamp(index + Math.round(points / WHEEL_ROW), 0, choices.length - 1)] ?? value);
  };
  const drawRow = (step: number): string => {
    const style: TextStyle = { size: 21, align: 'middle', colour: step === 0 ? COLOURS.ink : COLOURS.faint };
    return drawText(choices[index + step] ?? '', frame.width / 2, middle + step * WHEEL_ROW, style);
  };
  return {
    role: 'wheel',
    frame,
    id,
    name: label,
    choices,
    value,
    paint: () =>
      moved(6, middle - WHEEL_ROW / 2, box(frame.width - 12, WHEEL_ROW, COLOURS.page, 8)) +
      [-2, -1, 0, 1, 2].map(drawRow).join(''),
    onTap: ({ y }) => turn(y - middle),
    onDrag: (from, to) => turn(from.y - to.y),
    adjust: (wanted) => {
      if (choices.includes(wanted)) onChange(wanted);
      return choices.includes(wanted);
    },
  };
}

export function spinner(ui: Ui, x: number, y: number): View {
  const turn = beat(ui, 100) % 8;
  const spoke = (index: number): string =>
    `<path d="M18 3v7" transform="rotate(${(index + turn) * 45} 18 18)" opacity="${(index + 1) / 8}"/>`;
  const spokes = Array.from({ length: 8 }, (_, index) => spoke(index)).join('');
  return {
    role: 'spinner',
    frame: rect(x, y, 36, 36),
    label: 'In progress',
    paint: () => `<g stroke="${COLOURS.muted}" stroke-width="4" stroke-linecap="round">${spokes}</g>`,
  };
}
