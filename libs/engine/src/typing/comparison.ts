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
  // A field for amounts may add a decimal mark that makes 1250 into 12.50.
  if (/^\d+$/.test(typed) && /\d[.,]\d{1,2}(?!\d)/.test(held) && !/\d[.,]\d+[.,]\d/.test(held)) return false;
  return (
    typed !== '' &&
    lettersAndDigits(typed) === lettersAndDigits(held) &&
    isSubsequence(typed.toLowerCase(), held.toLowerCase())
  );
}

/** The same digits or letters in other groups, as with a phone or card number. A sign or decimal mark is no grouping. */
export function isRegrouped(typed: string, held: string): boolean {
  const isAmount = /^[-−]|^[^.,]*\d[.,]\d{1,2}$|^\d*[.,]\d+$/.test(typed);
  const ungrouped = (text: string): string => text.toLowerCase().replace(/[\s()./+-]/g, '');
  return !isAmount && /\d/.test(typed) && ungrouped(typed) === ungrouped(held);
}

/** A secure field shows one bullet for each character, and platforms count characters differently. */
export function hasLengthOf(wanted: string, bullets: string): boolean {
  return [wanted.length, Array.from(wanted).length, charactersOf(wanted).length].includes(bullets.length);
}

/** How to get from what is held to what is wanted with the caret at the end, if characters were only dropped. */
export function mendingOf(wanted: string, held: string): { erase: number; type: string } | undefined {
  if (!isSubsequence(held, wanted)) return undefined;
  const [goal, now] = [charactersOf(wanted), charactersOf(held)];
  const differing = now.findIndex((character, index) => character !== goal[index]);
  const kept = differing === -1 ? now.length : differing;
  return { erase: now.length - kept, type: goal.slice(kept).join('') };
}
