import { ToolError } from '#contract';
import { quote } from '#screen';
import { charactersOf, hasLengthOf, isPlainlyFormatted, isRegrouped, isSameText } from './comparison.js';
import type { Field } from './field.js';
import { repairHidden, repairShown } from './repair.js';

/** How the text stands in the field. */
export type Entered = 'exact' | 'formatted' | 'hint' | 'alone' | 'unread' | 'uncleared' | 'moved_on';

function mismatch(field: Field): ToolError {
  const held = field.isHidden ? `${charactersOf(field.held).length} characters` : quote(field.held);
  const why = 'It limits, corrects or drops what is typed.';
  return new ToolError('expect_failed', `The field holds ${held}, which is not what was typed. ${why}`);
}

/** A field may ignore the keys, or keep its text from the tree. Typing again would then only add to it. */
function showsNothing(): ToolError {
  const advice = 'If it never shows its text to the tree, check with a screenshot, and add force next time.';
  return new ToolError('expect_failed', `The keys were sent, but the field shows no change. ${advice}`);
}

async function enterUnseen(field: Field, text: string, replace: boolean): Promise<Entered> {
  const isReady = !replace || (await field.clear());
  await field.type(text, 'fast');
  return isReady ? 'unread' : 'uncleared';
}

/** Gets a text into a field, reading it back and repairing what the phone dropped. */
export async function enter(
  field: Field,
  text: string,
  options: { replace: boolean; force?: boolean },
): Promise<Entered> {
  if (!field.element) return enterUnseen(field, text, options.replace);
  const { held: before, isHidden } = field;
  const kept = options.replace ? '' : before;
  if (kept !== before) await field.clear();
  await field.type(text, 'fast');

  const wanted = kept + text;
  const fits = (held: string): boolean => (isHidden ? hasLengthOf(wanted, held) : isSameText(wanted, held));
  if (!(await field.readBack(fits))) return fits(field.held) && field.element ? 'exact' : 'moved_on';
  if (fits(field.held)) return 'exact';
  if (!isHidden && isPlainlyFormatted(wanted, field.held)) return 'formatted';
  if (!isHidden && kept !== '' && isSameText(text, field.held)) return 'alone';
  if (field.held === before && text !== '' && !isRegrouped(wanted, before)) {
    if (!(await field.hasKeyboard())) return 'moved_on';
    if (options.force || (isHidden && before === '')) return 'unread';
    // A lone key may simply have been dropped, and once the field is cleared it is safe to send again.
    if (!options.replace || charactersOf(text).length > 1 || !(await field.clear())) throw showsNothing();
  }
  if (isHidden && kept !== '') throw mismatch(field);

  const repaired = await (isHidden && wanted !== ''
    ? repairHidden(field, wanted)
    : repairShown(field, wanted, kept === ''));
  if (repaired !== 'stuck') return repaired;
  // Some trees give an empty field's hint as its text.
  if (wanted === '') return 'hint';
  if (!isHidden && isRegrouped(wanted, field.held)) return 'formatted';
  throw mismatch(field);
}
