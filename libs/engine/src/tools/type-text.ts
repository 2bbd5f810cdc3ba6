import { accountFieldIn } from '#contract';
import { typeInto } from '../typing/typing.js';
import { typeSecret } from './device/type-secret.js';
import type { Handler } from './handler.js';

export const typeText: Handler<'type_text'> = (hands, { text, account, ...options }) => {
  const field = accountFieldIn(text);
  if (!field) return typeInto(hands, text, options);
  const args = { ...options, name: account, field };
  if (options.dry_run) return typeSecret(hands, args);
  return hands.phone.gate.withRules(hands, 'type_secret', args, () => typeSecret(hands, args));
};
