import type { Point } from '#contract';
import type { Gesture, Stroke } from '#engine';

function moveTo({ x, y }: Point, duration: number): object {
  return { type: 'pointerMove', duration: Math.round(duration), x: Math.round(x), y: Math.round(y) };
}

function strokeActions({ afterMs, start, moves }: Stroke): object[] {
  const steps = moves.map(({ to, ms }, index) => {
    const from = moves[index - 1]?.to ?? start;
    return from.x === to.x && from.y === to.y ? { type: 'pause', duration: Math.round(ms) } : moveTo(to, ms);
  });
  // WebDriverAgent takes any later pointerMove as a move of the finger that has just lifted, so a finger that lands
  // again does so where it is (FBW3CActionsSynthesizer.m).
  const approach = afterMs ? { type: 'pause', duration: afterMs } : moveTo(start, 0);
  return [approach, { type: 'pointerDown', button: 0 }, ...steps, { type: 'pointerUp', button: 0 }];
}

/** A gesture as the body of WebDriver's `POST /actions`. */
export function toW3cActions(gesture: Gesture): { actions: object[] } {
  const actions = gesture.map((strokes, finger) => ({
    type: 'pointer',
    id: `finger${finger + 1}`,
    parameters: { pointerType: 'touch' },
    actions: strokes.flatMap(strokeActions),
  }));
  return { actions };
}

export function durationOf(gesture: Gesture): number {
  const lengthOf = ({ afterMs = 0, moves }: Stroke): number => moves.reduce((sum, { ms }) => sum + ms, afterMs);
  return Math.max(...gesture.map((strokes) => strokes.reduce((sum, stroke) => sum + lengthOf(stroke), 0)));
}
