/** What `press_button` offers, with the codes of android.view.KeyEvent. */
export const BUTTONS = {
  home: 3,
  back: 4,
  enter: 66,
  recents: 187,
  menu: 82,
  search: 84,
  volumeUp: 24,
  volumeDown: 25,
  volumeMute: 164,
  power: 26,
  tab: 61,
  escape: 111,
  delete: 67,
  dpadUp: 19,
  dpadDown: 20,
  dpadLeft: 21,
  dpadRight: 22,
  dpadCenter: 23,
  playPause: 85,
};

export const KEYCODES = { ...BUTTONS, zero: 7, forwardDelete: 112, wakeUp: 224, paste: 279 };

/** Whether Android's virtual keyboard has a key for each character. A line break is Enter. */
export function isTypeable(text: string): boolean {
  return /^[\x20-\x7e\n]*$/.test(text);
}

export function inPieces<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
