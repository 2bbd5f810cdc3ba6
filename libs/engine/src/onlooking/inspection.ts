import { type Inspection, type Target, targetSchema, ToolError } from '#contract';
import { centre, type Element, RefBook, resolveTarget, type Screen } from '#screen';
import type { Phone } from '../phone.js';

/** An id outlasts a translation, a name outlasts a new order, and anything outlasts a position. */
function targetOf({ secrets }: Phone, screen: Screen, element: Element): Target {
  const names = [{ id: element.id }, { label: element.texts[0] }].filter((name) => {
    const words = name.id ?? name.label ?? '';
    return targetSchema.safeParse(name).success && secrets.mask(words) === words;
  });
  const found = names.map((name) => ({ name, resolution: resolveTarget(screen, name, new RefBook()) }));
  const sole = found.find(({ resolution }) => resolution.kind === 'found' && resolution.element === element);
  if (sole) return sole.name;
  for (const { name, resolution } of found) {
    const index = resolution.kind === 'ambiguous' ? resolution.candidates.indexOf(element) : -1;
    if (index >= 0) return { ...name, index };
  }
  const { x, y } = element.aim ?? centre(element.frame);
  return { x: Math.round(x), y: Math.round(y) };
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
