/** Strokes on a grid of 24 by 24. */
const PATHS = {
  back: 'M15 4l-8 8 8 8',
  forward: 'M9 5l7 7-7 7',
  mountain: 'M2 19l7-13 4.5 8 2.5-4 6 9z',
  map: 'M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14',
  people: 'M6 8a3 3 0 106 0 3 3 0 10-6 0M3 20c0-8 12-8 12 0M16 5c4 0 4 6 0 6M18 15c2 1 3 2 3 5',
  person: 'M8 8a4 4 0 108 0 4 4 0 10-8 0M4 21c0-8 16-8 16 0',
  gear: 'M6 12a6 6 0 1012 0 6 6 0 10-12 0M11 12h2M12 3v3M12 18v3M3 12h3M18 12h3M5.6 5.6l2 2M16.4 16.4l2 2M5.6 18.4l2-2M16.4 7.6l2-2',
  flask: 'M9 3h6M10 3v6l-6 11h16L14 9V3M7 15h10',
  search: 'M4 10a6 6 0 1012 0 6 6 0 10-12 0M15 15l5 5',
  wifi: 'M3 10c5-5 13-5 18 0M7 14c3-3 7-3 10 0M12 18v.1',
  plane: 'M3 12h18M14 12L9 4M14 12l-5 8M3 9l2 3-2 3',
  text: 'M5 20l7-16 7 16M8 14h8',
  check: 'M5 13l4 4L19 7',
  bubble: 'M4 5h16v11H11l-5 4v-4H4z',
  lock: 'M6 11h12v9H6zM8 11V8a4 4 0 018 0v3',
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName, size: number, colour: string): string {
  const style = `fill="none" stroke="${colour}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"`;
  return `<path transform="scale(${size / 24})" d="${PATHS[name]}" ${style}/>`;
}

/** A white icon on a rounded square. */
export function tile(name: IconName, size: number, colour: string): string {
  const inset = size * 0.18;
  return (
    `<rect width="${size}" height="${size}" rx="${size * 0.23}" fill="${colour}"/>` +
    `<g transform="translate(${inset} ${inset})">${icon(name, size - 2 * inset, '#fff')}</g>`
  );
}
