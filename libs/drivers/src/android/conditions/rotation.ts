import type { Orientation, Size } from '#contract';
import type { System } from '../system.js';

export interface SavedRotation {
  auto: string | null;
  turns: string | null;
}

/** Quarter turns to the left from where the display is upright, which for many tablets is on their side. */
const TURNS: Record<'phone' | 'tablet', Record<Orientation, number>> = {
  phone: { portrait: 0, landscape_left: 1, landscape_right: 3 },
  tablet: { portrait: 3, landscape_left: 0, landscape_right: 2 },
};

export function rotate(system: System, natural: Size, to: Orientation): Promise<void> {
  const turns = TURNS[natural.width > natural.height ? 'tablet' : 'phone'][to];
  return restoreRotation(system, { auto: '0', turns: String(turns) });
}

export async function saveRotation(system: System): Promise<SavedRotation> {
  return {
    auto: await system.setting('system', 'accelerometer_rotation'),
    turns: await system.setting('system', 'user_rotation'),
  };
}

/** Android takes either for 0 when it is not set. */
export async function restoreRotation(system: System, { auto, turns }: SavedRotation): Promise<void> {
  await system.putSetting('user_rotation', turns ?? 0);
  await system.putSetting('accelerometer_rotation', auto ?? 0);
}
