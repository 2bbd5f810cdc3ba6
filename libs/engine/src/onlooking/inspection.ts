import { type Inspection, type Target, ToolError } from '#contract';
import { centre, type Element, type Screen } from '#screen';
import type { Phone } from '../phone.js';
import { targetFor } from '../recording/naming.js';

/** The one that a recording would write or, where nothing names the element, its position. */
function targetOf(phone: Phone, screen: Screen, element: Element): Target {
  const { x, y } = element.aim ?? centre(element.frame);
  return targetFor(phone, { screen, element }) ?? { x: Math.round(x), y: Math.round(y) };
}

/** Reads the tree for itself, so it may run beside a call, and leaves the session's refs and answers alone. */
export async function inspect(phone: Phone): Promise<Inspection> {
  const wasBeingTyped = phone.secrets.isBeingTyped;
  const screen = phone.filter(await phone.driver.readScreen());
  // A field may hold a start of the secret that is too short to be recognised.
  if (wasBeingTyped || phone.secrets.isBeingTyped) throw new ToolError('busy', 'A secret is being typed. Try again.');
  phone.scope.check(screen);
  const elements = screen.elements
    .filter(({ sight }) => sight === 'visible')
    .map((element) => {
      const { role, texts, id, value, checked, enabled, frame } = element;
      return { role, texts, id, value, checked, enabled, frame, target: targetOf(phone, screen, element) };
    });
  return phone.secrets.redactData({ app: screen.app, size: screen.size, elements });
}
