import type { Rect } from '../../model/geometry.js';
import type { View } from '../../model/view.js';

const SKIES = [
  ['#ffd9a8', '#f59e7b'],
  ['#cdeaf7', '#8fc3e8'],
  ['#f7d4e0', '#a99bdc'],
];

/** Mountains under one of a few skies, cropped to fill the frame. */
export function scenery(frame: Rect, variant: number): View {
  const [low, high] = SKIES[variant % SKIES.length] ?? [];
  const { width, height } = frame;
  const tree = (x: number, y: number): string => `<path d="M${x} ${y}l11 24h-6l9 18h-28l9-18h-6z" fill="#0f3d2c"/>`;
  const paint = (): string => `
    <linearGradient id="sky${variant}" x2="0" y2="1"><stop stop-color="${high}"/><stop offset="0.7" stop-color="${low}"/></linearGradient>
    <clipPath id="scenery${height}"><rect width="${width}" height="${height}" rx="22"/></clipPath>
    <g clip-path="url(#scenery${height})">
      <svg width="${width}" height="${height}" viewBox="0 0 360 320" preserveAspectRatio="xMidYMid slice">
        <rect width="360" height="320" fill="url(#sky${variant})"/>
        <circle cx="262" cy="104" r="34" fill="#fff6df"/>
        <path d="M0 210l70-86 40 42 52-80 84 112 42-46 72 72v96H0z" fill="#6f8fa3"/>
        <path d="M162 86l27 36-17-6-11 14-11-16-12 9z" fill="#fff"/>
        <path d="M0 236q80-62 180-16t180-14v114H0z" fill="#3f9470"/>
        <path d="M0 268q120-42 220-8t140-6v66H0z" fill="#1f7a54"/>
        <path d="M132 320c60-26 4-44 44-68l10 1c-22 26 44 40 4 67z" fill="#f3dfb4"/>
        ${tree(44, 226)}${tree(76, 240)}${tree(300, 232)}
      </svg>
    </g>`;
  return { role: 'image', frame, paint };
}
