import { type NetworkMode, ToolError } from '#contract';
import { DeviceFault } from '../../driver.js';
import type { Phone } from '../../phone.js';
import type { Handler } from '../handler.js';

const RETRY_MS = 2000;

interface Condition {
  mode: NetworkMode;
  endsAt: number;
  timer?: NodeJS.Timeout;
  /** Its time has run out, and the phone is being put back. */
  ending?: Promise<void>;
}

const conditions = new WeakMap<Phone, Condition>();

/** The line that every answer carries while a condition is on. */
export function networkNotice(phone: Phone): string[] {
  const condition = conditions.get(phone);
  if (!condition) return [];
  const seconds = Math.max(1, Math.ceil((condition.endsAt - performance.now()) / 1000));
  return [`Network: ${condition.mode} for ${seconds} s more.`];
}

/** It does not wait its turn, or a long script would keep the phone offline past the stated time. */
function endIn(phone: Phone, condition: Condition, ms: number): void {
  condition.timer = setTimeout(() => {
    condition.ending = phone.workspace.undoNow('network').then(
      () => void conditions.delete(phone),
      () => endIn(phone, condition, RETRY_MS),
    );
  }, ms).unref();
}

export const network: Handler<'network'> = async (hands, { mode, seconds }) => {
  const { phone } = hands;
  await conditions.get(phone)?.ending;
  let condition = conditions.get(phone);
  clearTimeout(condition?.timer);
  const begun = (): Condition => ({ mode, endsAt: performance.now() + seconds * 1000 });
  try {
    if (mode === 'normal') {
      await hands.act(() => phone.workspace.undoNow('network'));
      const wasOn = condition !== undefined;
      condition = undefined;
      return { acted: wasOn ? 'The network is as it was before.' : 'No network condition was on.' };
    }
    await phone.preserve({ kind: 'network' });
    await hands
      .act((driver) => driver.setNetwork(mode))
      .catch((error: unknown) => {
        // Only a refusal proves that nothing began. Anything else must end in time too.
        if (error instanceof DeviceFault || !(error instanceof ToolError)) condition = begun();
        throw error;
      });
    condition = begun();
    return { acted: `Set the network to ${mode} for ${seconds} s.` };
  } finally {
    conditions.delete(phone);
    if (condition) {
      conditions.set(phone, condition);
      endIn(phone, condition, Math.max(0, condition.endsAt - performance.now()));
    }
  }
};
