// Judges what a field holds against what was typed into it.

const segmenter = new Intl.Segmenter();
const SEGMENTED_AT_ONCE = 2000;

/** Characters as a person counts them, and as a backspace removes them. */
export function charactersOf(text: string): string[] {
  const characters: string[] = [];
  // V8 copies the whole input for each segment, so a long text is taken in pieces. The last character of a piece
  // may be cut short, and is taken again with the next.
  for (let start = 0; start < text.length;) {
    const piece = Array.from(segmenter.segment(text.slice(start, start + SEGMENTED_AT_ONCE)), ({ segment }) => segment);
    if (start + SEGMENTED_AT_ONCE < text.length && piece.length > 1) piece.pop();
    characters.push(...piece);
    start += piece.join('').length;
  }
  return characters;
}

function isSubsequence(part: string, whole: string): boolean {
  const wanted = Array.from(part);
  let found = 0;
  for (const character of whole) if (character === wanted[found]) found++;
  return found === wanted.length;
}

function lettersAndDigits(text: string): string {
  return text.toLowerCase().replace(/[\s\p{P}\p{Sm}\p{Sc}\p{Cf}]/gu, '');
}

export function isSameText(typed: string, held: string): boolean {
  return typed.normalize() === held.normalize();
}

/** Everything typed is there, and the field only added spacing and punctuation or changed the case. */
export function isPlainlyFormatted(typed: string, held: string): boolean {
  return lettersAndDigits(typed) === lettersAndDigits(held) && isSubsequence(typed.toLowerCase(), held.toLowerCase());
}

/** Every letter and digit typed is there. This is formatting only if the field does it every time. */
export function couldBeFormatted(typed: string, held: string): boolean {
  return lettersAndDigits(typed) !== '' && isSubsequence(lettersAndDigits(typed), lettersAndDigits(held));
}

/** How to get from what is held to what is wanted with the caret at the end, if characters were only dropped. */
export function mendingOf(wanted: string, held: string): { erase: number; type: string } | undefined {
  if (!isSubsequence(held, wanted)) return undefined;
  const [goal, now] = [charactersOf(wanted), charactersOf(held)];
  const differing = now.findIndex((character, index) => character !== goal[index]);
  const kept = differing === -1 ? now.length : differing;
  return { erase: now.length - kept, type: goal.slice(kept).join('') };
}
