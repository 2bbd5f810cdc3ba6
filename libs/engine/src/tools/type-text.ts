import { type ToolArgs, ToolError } from '#contract';
import { nameOf } from '../touching/refusals.js';
import { charactersOf } from '../typing/comparison.js';
import { enter, type Entered } from '../typing/entry.js';
import { Field } from '../typing/field.js';
import { focusTarget, presentFocus } from '../typing/focus.js';
import { type Handler, wouldDo } from './handler.js';

const REMARKS: Record<Entered, string> = {
  exact: '',
  formatted: ' The field formatted it.',
  hint: ' What it still shows cannot be deleted: a hint, or a fixed part.',
  alone: ' It holds only that: what it showed before was a hint, or was selected.',
  unread: ' The field could not be read back.',
  uncleared: ' The field could be neither cleared first nor read back.',
  moved_on: ' The screen moved on before it could be read back.',
};

/** In a field of one line a line break is the return key, which submits or moves to the next field. */
async function enterLines(
  field: Field,
  text: string,
  args: ToolArgs<'type_text'>,
): Promise<{ entered: Entered; hasReturned: boolean }> {
  const breakAt = text.indexOf('\n');
  if (breakAt === -1 || field.element?.multiline)
    return { entered: await enter(field, text, args), hasReturned: false };
  const rest = text.slice(breakAt + 1);
  const oneLine = (done: string): ToolError =>
    new ToolError('bad_params', `The field takes one line, and a line break is its return key. ${done}`);
  if (rest !== '' && field.element?.multiline === false) throw oneLine('Nothing was typed.');

  const entered = await enter(field, text.slice(0, breakAt), args);
  if (entered === 'moved_on') return { entered, hasReturned: false };
  await field.type('\n', 'fast');
  const tookBreak =
    (await field.readBack((held) => held.includes('\n'))) && (!field.element || field.held.includes('\n'));
  if (!tookBreak && rest !== '') throw oneLine('The first line was typed and return was pressed; the rest was not.');
  if (rest === '') return { entered, hasReturned: !tookBreak };
  return { entered: await enter(field, rest, { ...args, replace: false }), hasReturned: false };
}

export const typeText: Handler<'type_text'> = async (hands, args) => {
  const text = args.text.replace(/\r\n?/g, '\n');
  const focus = args.target ? await focusTarget(hands, args.target, args) : await presentFocus(hands);
  if ('name' in focus) return wouldDo(`type into ${focus.name}`);
  const name = focus.field ? nameOf(hands.phone, focus.screen, focus.field) : 'the focused field';
  if (args.dry_run) return wouldDo(`type into ${name}`);

  const field = new Field(hands, focus);
  const { entered, hasReturned } = await enterLines(field, text, args);
  if (text === '' && entered === 'uncleared')
    throw new ToolError('unsupported', 'This field cannot be cleared. Give target.');
  const submits = args.submit && !hasReturned && entered !== 'moved_on';
  if (submits) await field.pressReturn();
  const count = charactersOf(text).length;
  const did =
    count === 0 && args.replace ? `Cleared ${name}` : `Typed ${count} character${count === 1 ? '' : 's'} into ${name}`;
  return { acted: `${did}${submits || hasReturned ? ', and pressed return' : ''}.${REMARKS[entered]}` };
};
