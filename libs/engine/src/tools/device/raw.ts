import { LIMITS } from '#contract';
import { blocked } from '../../policy/refusal.js';
import type { Handler } from '../handler.js';

export const raw: Handler<'raw'> = async (hands, request) => {
  const { gate, scope, secrets, workspace } = hands.phone;
  if (scope.isLimited) throw scope.refusal('raw reaches every app.');
  if (workspace.isPersonal()) throw blocked('call raw', 'It is only for dedicated phones.');
  if (!gate.policy.raw) throw blocked('call raw', "It is off until an admin allows it in the project's policy.");
  if (secrets.wereTyped) throw blocked('call raw', 'It could bring out a secret that this session has typed.');
  const output = await hands.act((driver) => driver.raw(request));
  // Masked before it is cut or escaped, either of which would hide a card number from the filter.
  const masked = secrets.mask(output);
  const shown = masked.slice(0, LIMITS.rawOutputCharacters);
  const rest = masked.length > shown.length ? `…+${masked.length - shown.length} chars` : '';
  return { lines: [`The phone answered ${JSON.stringify(shown)}${rest}`], data: { output: shown } };
};
