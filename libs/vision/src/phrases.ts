import type { Rect } from '#contract';
import { enclosing, inReadingOrder } from './rects.js';

export interface Phrase {
  text: string;
  frame: Rect;
}

export interface Word extends Phrase {
  /** From 0 to 100. */
  confidence: number;
}

/** Icons come out as a letter or two, so a short phrase must be a sure one, and a lone character a digit. */
function isCredible(words: Word[]): boolean {
  const letters = words.flatMap(({ text }) => text.match(/[\p{L}\p{N}]/gu) ?? []);
  const confidence = words.reduce((sum, word) => sum + word.confidence, 0) / words.length;
  if (letters.length === 1) return confidence >= 85 && /\d/.test(letters.join(''));
  return letters.length > 0 && confidence >= (letters.length <= 3 ? 80 : 60);
}

function splitAtGaps(line: Word[]): Word[][] {
  const lineHeight = Math.max(...line.map(({ frame }) => frame.height));
  const groups: Word[][] = [];
  let right = -Infinity;
  for (const word of line) {
    if (word.frame.x - right > lineHeight) groups.push([]);
    groups.at(-1)?.push(word);
    right = word.frame.x + word.frame.width;
  }
  return groups;
}

/** An icon beside a label is read as a doubtful scrap at one end of it. */
function withoutScraps(words: Word[]): Word[] {
  const letterHeight = Math.max(0, ...words.filter(({ text }) => text.length > 2).map(({ frame }) => frame.height));
  // The rounded end of a button is read, with great confidence, as a bracket or a C that is taller than any letter.
  const isBorder = ({ text, frame }: Word): boolean =>
    /^[()[\]|]$/.test(text) || (text.length === 1 && letterHeight > 0 && frame.height > 1.4 * letterHeight);
  const isSound = (word: Word): boolean => word.text.length > 2 || (word.confidence >= 75 && !isBorder(word));
  return words.slice(Math.max(0, words.findIndex(isSound)), words.findLastIndex(isSound) + 1);
}

/** What a person would read as one label each, from the lines of words that Tesseract found. */
export function phrasesOf(lines: Word[][]): Phrase[] {
  const phrases = lines
    .flatMap(splitAtGaps)
    .map(withoutScraps)
    .filter(isCredible)
    .map((words) => ({
      text: words.map(({ text }) => text).join(' '),
      frame: words.map(({ frame }) => frame).reduce(enclosing),
    }));
  return inReadingOrder(phrases, ({ frame }) => frame);
}
