import type { Rect } from '#contract';
import { area, overlaps } from '../geometry.js';
import type { Element } from '../model.js';
import { isField, isToggle } from '../roles.js';
import { hasPhrase, nonBlank, normalise } from '../text.js';
import type { Box } from './boxes.js';
import type { Draft } from './drafts.js';
import { inReadingOrder } from './reading-order.js';

interface Phrase {
  text: string;
  key: string;
  frame: Rect;
  /** It is drawn there, and not only told to a screen reader. */
  drawn: boolean;
  /** It is a state, which a label that happens to hold the same word does not tell. */
  isValue?: boolean;
}

/** Past this many phrases in one element, repeats are no longer looked for. */
const MOST_COMPARED = 48;

function phrase(text: string, frame: Rect, drawn: boolean): Phrase {
  return { text, key: normalise(text), frame, drawn };
}

function phrasesOf({ node, frame, echoes }: Box, draft: Draft): Phrase[] {
  const phrases: Phrase[] = [];
  const text = node.text === undefined ? undefined : phrase(node.text, frame, true);
  // Beside a text that is drawn, its description only says the same in other words.
  if (node.label && !echoes && !(text && node.role === 'text')) {
    // Flutter merges the texts of a row into one label, a line for each.
    for (const line of node.label.split('\n')) {
      const words = nonBlank(line);
      if (words) phrases.push(phrase(words, frame, node.label.includes('\n')));
    }
  }
  if (text && isField(node.role)) phrases.push(text);
  else if (text) phrases.unshift(text);
  const isState = isField(node.role) || (isToggle(draft.role) && /^[01]$/.test(node.value ?? ''));
  if (node.value && !isState) phrases.push({ ...phrase(node.value, frame, false), isValue: true });
  return phrases;
}

/** Two texts that are drawn in different places both count, even when they are equal, as in a score of 1 to 1. */
function repeats(later: Phrase, earlier: Phrase): boolean {
  if (later.key === earlier.key) {
    return !later.drawn || !earlier.drawn || (later.frame !== earlier.frame && overlaps(later.frame, earlier.frame));
  }
  return !later.drawn && !later.isValue && hasPhrase(earlier.key, later.key);
}

function withoutRepeats(phrases: Phrase[]): Phrase[] {
  if (phrases.length < 2 || phrases.length > MOST_COMPARED) return phrases;
  const kept: Phrase[] = [];
  for (const next of phrases) {
    const earlier = kept.find((other) => repeats(next, other));
    if (!earlier) kept.push(next);
    else if (next.drawn && !earlier.drawn) Object.assign(earlier, next);
  }
  const isSaidBy = (part: Phrase, whole: Phrase): boolean =>
    !whole.drawn && !part.isValue && whole.key !== part.key && hasPhrase(whole.key, part.key);
  return kept.filter((part) => !kept.some((whole) => isSaidBy(part, whole)));
}

/** What an element says, and the other words and ids that it answers to. */
export function wordingOf(draft: Draft): Pick<Element, 'texts' | 'textFrames' | 'aliases' | 'id' | 'ids'> {
  const { box, actor, folded } = draft;
  const drawn = area(box.frame) > 0 ? folded.filter(({ frame }) => area(frame) > 0) : folded;
  const speakers = inReadingOrder(drawn.filter(({ node }) => node.text ?? node.label ?? node.value));
  const held = normalise(actor.node.value ?? '');
  const all = [box, ...speakers].flatMap((speaker) => phrasesOf(speaker, draft));
  // A field may draw what it holds in a child of its own.
  let phrases = withoutRepeats(isField(draft.role) ? all.filter(({ key }) => key !== held) : all);

  const nodes = [box, ...folded].map(({ node }) => node);
  const hint = (box.echoes ? box.node.label?.trim() : undefined) ?? nodes.find((node) => node.hint)?.hint;
  if (phrases.length === 0 && hint) phrases = [phrase(hint, box.frame, false)];
  // A label that one of the texts repeats tells which of them names the row.
  const leader = box.echoes ? phrases.find(({ text }) => text === box.node.label) : undefined;
  if (leader) phrases = [leader, ...phrases.filter((other) => other !== leader)];

  const texts = phrases.map(({ text }) => text);
  const aliases = new Set([...all.map(({ text }) => text), ...nodes.flatMap(({ label }) => label ?? [])]);
  for (const text of texts) aliases.delete(text);
  const isIconButton = texts.length === 0 && draft.role === 'button';
  return {
    texts,
    textFrames: phrases.map(({ frame }) => frame),
    aliases: [...aliases],
    id: box.node.id ?? actor.node.id ?? (isIconButton ? nodes.find((node) => node.id)?.id : undefined),
    ids: [...new Set(nodes.flatMap(({ id, name }) => [id ?? [], name ?? []].flat()))],
  };
}
