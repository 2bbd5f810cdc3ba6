import escapeHtml from 'escape-html';
import { rect } from '../model/geometry.js';
import type { View } from '../model/view.js';
import { COLOURS } from './theme.js';

export interface TextStyle {
  size?: number;
  weight?: 400 | 600 | 700;
  colour?: string;
  align?: 'start' | 'middle' | 'end';
  /** Text past this many lines is drawn as an ellipsis. */
  lines?: number;
  id?: string;
}

export const BODY_SIZE = 17;

/** Inter's advances in ems, by kind of character: near enough for layout, without opening the font. */
const ADVANCES: [RegExp, number][] = [
  [/[\p{Cf}\p{M}]/u, 0],
  [/[ijlI.,:;'!| ]/, 0.27],
  [/[ftr1()/-]/, 0.38],
  [/[mwMW@%]/, 0.88],
  [/[A-Z]/, 0.68],
  [/\d/, 0.62],
  [/[\u2e80-\u{10ffff}]/u, 1.1],
];
const advances = new Map<string, number>();

function advance(character: string): number {
  let ems = advances.get(character);
  if (ems === undefined) {
    ems = ADVANCES.find(([kind]) => kind.test(character))?.[1] ?? 0.58;
    advances.set(character, ems);
  }
  return ems;
}

export function textWidth(text: string, { size = BODY_SIZE, weight = 400 }: TextStyle): number {
  let ems = 0;
  for (const character of text) ems += advance(character);
  return ems * size * (weight === 400 ? 1 : 1.04);
}

/** How many UTF-16 units of `text` fit in `width`. */
export function fitting(text: string, width: number, style: TextStyle): number {
  let used = 0;
  let length = 0;
  for (const character of text) {
    used += textWidth(character, style);
    if (used > width) break;
    length += character.length;
  }
  return length;
}

function wrap(text: string, width: number, style: TextStyle): string[] {
  const lines: string[] = [];
  let rest = text;
  while (rest) {
    const fits = Math.max(fitting(rest, width, style), 2);
    if (fits >= rest.length) return [...lines, rest];
    if (lines.length + 1 === style.lines) return [...lines, `${rest.slice(0, fits - 1)}…`];
    const space = rest.lastIndexOf(' ', fits);
    const end = space > 0 ? space : fits;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return lines;
}

/** Escapes text for XML, which has no way to hold control characters or half a surrogate pair. */
export function escapeXml(text: string): string {
  return escapeHtml(text.replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, ''));
}

export function lineHeight({ size = BODY_SIZE }: TextStyle): number {
  return Math.round(size * 1.28);
}

/** One line of ready markup, centred on `middle`. */
export function drawMarkup(markup: string, x: number, middle: number, style: TextStyle): string {
  const { size = BODY_SIZE, weight = 400, colour = COLOURS.ink, align = 'start' } = style;
  const font = `font-size="${size}" font-weight="${weight}" fill="${colour}" text-anchor="${align}"`;
  return `<text x="${x}" y="${middle + size * 0.36}" ${font} xml:space="preserve">${markup}</text>`;
}

export function drawText(text: string, x: number, middle: number, style: TextStyle): string {
  return drawMarkup(escapeXml(text), x, middle, style);
}

/** Text wrapped to `room`. Its frame hugs the text, at the side of the room that `align` names. */
export function textView(label: string, x: number, y: number, room: number, style: TextStyle = {}): View {
  const lines = wrap(label, room, style);
  const width = lines.length > 1 ? room : Math.min(room, Math.ceil(textWidth(label, style)));
  const share = { start: 0, middle: 0.5, end: 1 }[style.align ?? 'start'];
  const step = lineHeight(style);
  return {
    role: 'text',
    id: style.id,
    label,
    frame: rect(x + Math.round((room - width) * share), y, width, lines.length * step),
    paint: () => lines.map((line, index) => drawText(line, width * share, (index + 0.5) * step, style)).join(''),
  };
}

/** One line in the middle of an area of the given size. */
export function centredText(label: string, width: number, height: number, style: TextStyle): View {
  const top = Math.round((height - lineHeight(style)) / 2);
  return textView(label, 0, top, width, { align: 'middle', lines: 1, ...style });
}
