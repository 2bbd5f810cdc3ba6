import { accountFieldIn } from '#contract';
import { typeInto } from '../typing/typing.js';
import { typeSecret } from './device/type-secret.js';
import type { Handler } from './handler.js';

export const typeText: Handler<'type_text'> = (hands, { text, account, ...options }) => {
  const field = accountFieldIn(text);
  return field ? typeSecret(hands, { ...options, name: account, field }) : typeInto(hands, text, options);
};
