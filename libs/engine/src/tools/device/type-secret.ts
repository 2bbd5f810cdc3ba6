import { ToolError } from '#contract';
import { quote } from '#screen';
import { clearScreen } from '../../touching/finding.js';
import { keepingSecret } from '../../typing/secret-entry.js';
import { typeInto } from '../../typing/typing.js';
import type { Handler, Outcome } from '../handler.js';

export const typeSecret: Handler<'type_secret'> = async (hands, { name, field, ...options }) => {
  const screen = await clearScreen(hands);
  hands.checkTouchable(screen);
  const app = screen.app.id;
  if (app === undefined) {
    throw new ToolError('not_allowed', 'blocked: The phone does not say which app is in front, so no secret is typed.');
  }
  const secret = await hands.phone.workspace.openSecret({ name, field, app }, hands.call.signal);
  const what = `the ${field ? `${field} of` : 'secret'} ${quote(secret.name)}`;
  const type = (): Promise<Outcome> => typeInto(hands, secret.value, { ...options, secret: { app, what } });
  return options.dry_run ? type() : keepingSecret(hands, secret.value, type);
};
