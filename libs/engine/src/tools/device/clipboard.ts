import { quote } from '#screen';
import type { Handler } from '../handler.js';

export const clipboard: Handler<'clipboard'> = async (hands, { text }) => {
  const { phone } = hands;
  // Neither platform says which app copied what is there.
  if (phone.scope.isLimited) throw phone.scope.refusal('All apps share the clipboard; use type_text.');
  if (text !== undefined) {
    phone.secrets.noteTyped(text);
    await phone.preserve({ kind: 'clipboard' });
    await hands.act((driver) => driver.writeClipboard(text));
    return { lines: ['Set the clipboard.'] };
  }
  // An iPhone brings its runner to the front for this, so even a read is an action.
  const held = phone.secrets.mask(await hands.act((driver) => driver.readClipboard()));
  return { lines: [held === '' ? 'The clipboard holds no text.' : `Clipboard: ${quote(held)}`], data: { text: held } };
};
