import { ToolError } from '#contract';
import type { Screen } from '#screen';
import type { Call } from '../call.js';

/** People aim at the live picture, and so force their touches. This knows when that picture has had its day. */
export class Aim {
  /** When each person, or the agent, last ended a call that moved the phone on. */
  private readonly movedAt = new Map<string | undefined, number>();
  /** Each person's last input, if it waits for an approval, and the screen that it was meant for. */
  private readonly held = new Map<string, { input: string; fingerprint?: string }>();

  /** Noted as the call ends, since the screen goes on changing after a touch. */
  noteMove({ by }: Call): void {
    this.movedAt.set(by, performance.now());
  }

  noteHeld(by: string, input: string, screen?: Screen): void {
    this.held.set(by, { input, fingerprint: screen?.fingerprint });
  }

  forgetHeld(by: string): void {
    this.held.delete(by);
  }

  checkNotOvertaken({ by, arrivedAt }: Call): void {
    if (by === undefined || arrivedAt === undefined) return;
    if ([...this.movedAt].some(([mover, at]) => mover !== by && at > arrivedAt)) {
      throw new ToolError('stale', "The phone moved on while this waited for someone else's step. It was not done.");
    }
  }

  checkRepeat({ by }: Call, input: string | undefined, screen: Screen): void {
    const held = by === undefined ? undefined : this.held.get(by);
    if (held && held.input === input && held.fingerprint !== screen.fingerprint) {
      throw new ToolError('stale', 'The screen changed during the wait for approval. It was not done.');
    }
  }
}
