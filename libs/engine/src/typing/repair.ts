// Gets a text into a field after the first try fell short.
import { charactersOf, hasLengthOf, isPlainlyFormatted, isSameText, mendingOf } from './comparison.js';
import type { Field } from './field.js';

/** A repair types in short pieces, so that one more dropped key costs little. */
const PIECE = 8;
const TRIES_WITHOUT_PROGRESS = 6;
/** A few keys in a row can be dropped by chance, but a whole text never comes out the same twice by chance. */
const SAME_RESULTS = { mending: 3, retyping: 1 };

/** `stuck`: the field does this by its own rule, or never stops dropping keys. */
export type Repaired = 'exact' | 'formatted' | 'moved_on' | 'stuck';

/** `isCaretAtEnd` holds when the field was empty before, so that only the missing part need be typed again. */
export async function repairShown(field: Field, wanted: string, isCaretAtEnd: boolean): Promise<Repaired> {
  const fits = (held: string): boolean => isSameText(wanted, held);
  let mayMend = isCaretAtEnd;
  let leastMissing = Infinity;
  let tries = 0;
  let sameResults = 0;
  while (tries++ < TRIES_WITHOUT_PROGRESS) {
    if (!(await field.hasKeyboard())) return 'moved_on';
    const before = field.held;
    const mending = mayMend ? mendingOf(wanted, before) : undefined;
    if (mending && mending.type.length < leastMissing) {
      leastMissing = mending.type.length;
      tries = 0;
    }
    await (mending ? field.erase(mending.erase) : field.clear());
    await field.type(mending ? charactersOf(mending.type).slice(0, PIECE).join('') : wanted, 'careful');
    mayMend = true;

    if (!(await field.readBack(fits))) return 'moved_on';
    if (fits(field.held)) return 'exact';
    if (isPlainlyFormatted(wanted, field.held)) return 'formatted';
    sameResults = field.held === before ? sameResults + 1 : 0;
    if (sameResults >= SAME_RESULTS[mending ? 'mending' : 'retyping']) break;
  }
  return 'stuck';
}

/** Deletes back to `bullets` characters, reading the count again because one backspace may take several. */
async function eraseTo(field: Field, bullets: number, isOneBulletEach: boolean): Promise<boolean> {
  while (field.held.length > bullets) {
    const before = field.held.length;
    await field.erase(isOneBulletEach ? before - bullets : 1);
    const isThere = await field.readBack((held) => held.length < before);
    if (!isThere || field.held.length === before) return false;
  }
  return field.held.length === bullets;
}

/** Bullets do not show which key was lost, so the text goes in again in pieces, each counted as it arrives. */
export async function repairHidden(field: Field, wanted: string): Promise<Repaired> {
  if (!(await field.hasKeyboard())) return 'moved_on';
  await field.clear();
  const characters = charactersOf(wanted);
  let bullets = 0;
  let failures = 0;
  for (let done = 0; done < characters.length;) {
    const piece = characters.slice(done, done + (failures === 0 ? PIECE : 1));
    const text = piece.join('');
    const fits = (held: string): boolean => hasLengthOf(text, held.slice(bullets));
    await field.type(text, 'careful');
    if (!(await field.readBack(fits))) return 'moved_on';
    if (fits(field.held)) {
      done += piece.length;
      bullets = field.held.length;
      failures = 0;
    } else if (
      ++failures === TRIES_WITHOUT_PROGRESS ||
      !(await eraseTo(field, bullets, text.length === piece.length))
    ) {
      return 'stuck';
    }
  }
  return 'exact';
}
