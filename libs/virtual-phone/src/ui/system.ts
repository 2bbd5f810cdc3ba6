import { filling, rect, type Size } from '../model/geometry.js';
import type { Display } from '../model/hardware.js';
import type { Phone } from '../model/phone.js';
import type { View } from '../model/view.js';
import { icon, tile } from './icons.js';
import { drawText, textView } from './text.js';
import { box, moved } from './theme.js';

/** It stands still, so that two pictures of one screen are the same. */
const TIME = '9:41';

function wallpaper({ width, height }: Size): string {
  const stops =
    '<stop stop-color="#1b2a5c"/><stop offset="0.6" stop-color="#4a5fb0"/><stop offset="1" stop-color="#e79a7c"/>';
  const hill = (y: number, fill: string, bend: number): string =>
    `<path d="M0 ${y}q${width / 4} ${-bend} ${width / 2} 0t${width / 2} 0V${height}H0z" fill="${fill}"/>`;
  return (
    `<linearGradient id="wallpaper" x2="0" y2="1">${stops}</linearGradient>` +
    box(width, height, 'url(#wallpaper)') +
    hill(height - 150, '#35397a', 60) +
    hill(height - 90, '#1f2350', -50)
  );
}

export function homeScreen(phone: Phone): View {
  const { display } = phone;
  const step = Math.floor((display.width - 24) / 4);
  const icons = phone.device.apps
    .filter(({ hidden }) => !hidden)
    .map((app, index): View => ({
      role: 'appIcon',
      label: app.name,
      frame: rect(
        12 + (index % 4) * step + Math.round(step / 2) - 32,
        display.safe.top + 24 + Math.floor(index / 4) * 100,
        64,
        86,
      ),
      paint: () =>
        tile(app.icon, 64, app.colour) + drawText(app.name, 32, 77, { size: 12, colour: '#fff', align: 'middle' }),
      onTap: () => phone.launch(app),
    }));
  return {
    role: 'page',
    name: 'home',
    frame: filling(display),
    solid: true,
    paint: () => wallpaper(display),
    children: icons,
  };
}

function passcodePad(phone: Phone, entered: string): View[] {
  const { width } = phone.display;
  const white = { colour: '#fff', align: 'middle' } as const;
  const keys = [...'1234567890'].map((digit, index): View => {
    const place = digit === '0' ? 10 : index;
    return {
      role: 'key',
      label: digit,
      frame: rect(Math.round(width / 2) - 138 + (place % 3) * 100, 290 + Math.floor(place / 3) * 92, 76, 76),
      paint: () => box(76, 76, '#fff', 38, 'opacity="0.2"') + drawText(digit, 38, 38, { ...white, size: 32 }),
      onTap: () => phone.enterDigit(digit),
    };
  });
  return [
    textView('Enter Passcode', 0, 160, width, { ...white, size: 22 }),
    textView('•'.repeat(entered.length), 0, 210, width, { ...white, size: 32 }),
    ...keys,
  ];
}

export function lockScreen(phone: Phone): View {
  const { display, passcodeEntry } = phone;
  const { width, height } = display;
  const white = { colour: '#fff', align: 'middle' } as const;
  return {
    role: 'page',
    name: 'lock',
    frame: filling(display),
    solid: true,
    paint: () => wallpaper(display) + moved(width / 2 - 14, 84, icon('lock', 28, '#fff')),
    children:
      passcodeEntry !== undefined
        ? passcodePad(phone, passcodeEntry)
        : [
            textView(TIME, 0, 124, width, { ...white, size: 88, weight: 600 }),
            textView('Swipe up to open', 0, height - 76, width, { ...white, size: 15 }),
          ],
  };
}

/** The status bar, and the mark in the gesture strip. */
export function systemBars({ width, height, safe }: Display, colour: string): View[] {
  const strip: View = {
    role: 'image',
    undisclosed: true,
    frame: rect(width / 2 - 68, height - 13, 136, 5),
    paint: () => box(136, 5, colour, 2.5),
  };
  if (safe.top === 0) return [strip];
  const middle = Math.round(safe.top / 2);
  const paint = (): string =>
    moved(width / 2 - 48, middle - 14, box(96, 28, '#000', 14)) +
    drawText('virtual', width / 2, middle, { size: 12, colour: '#9a9aa0', align: 'middle' }) +
    moved(width - 88, middle - 12, icon('wifi', 22, colour)) +
    moved(width - 58, middle - 6, box(25, 12, colour, 4));
  const clock = textView(TIME, 24, middle - 11, 80, { weight: 600, align: 'middle', colour });
  return [{ role: 'statusBar', frame: rect(0, 0, width, safe.top), paint, children: [clock] }, strip];
}
