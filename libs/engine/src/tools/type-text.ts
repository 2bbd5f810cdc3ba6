import { nameOf } from '../touching/refusals.js';
import { charactersOf } from '../typing/comparison.js';
import { type Entered, Entry } from '../typing/entry.js';
import { focusTarget, presentFocus } from '../typing/focus.js';
import { type Handler, wouldDo } from './handler.js';

const REMARKS: Record<Entered, string> = {
  exact: '',
  formatted: ' The field formatted it.',
  hint: ' What it still shows cannot be deleted: a hint, or a fixed part.',
  alone: ' It holds only that: what it showed before was a hint, or was selected.',
  unread: ' The field could not be read back.',
  field_gone: ' The screen moved on before it could be read back.',
};

export const typeText: Handler<'type_text'> = async (hands, args) => {
  const text = args.text.replaceAll('\r\n', '\n');
  const focus = args.target ? await focusTarget(hands, args.target, args) : await presentFocus(hands);
  if ('name' in focus) return wouldDo(`type into ${focus.name}`);
  const name = focus.field ? nameOf(hands.phone, focus.screen, focus.field) : 'the focused field';
  if (args.dry_run) return wouldDo(`type into ${name}`);

  const entered = await new Entry(hands, focus).enter(text, args.replace);
  const submits = args.submit && entered !== 'field_gone';
  if (submits) await hands.actOn(focus.screen, (driver) => driver.press('enter'));
  const count = charactersOf(text).length;
  const did =
    count === 0 && args.replace ? `Cleared ${name}` : `Typed ${count} character${count === 1 ? '' : 's'} into ${name}`;
  return { acted: `${did}${submits ? ', and pressed return' : ''}.${REMARKS[entered]}` };
};
