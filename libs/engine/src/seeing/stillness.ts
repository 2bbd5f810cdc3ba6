/** Two equal observations this far apart mean that something is still. */
export const QUIET_MS = 100;
/** A glide ends by creeping less than a point in `QUIET_MS`, and a touch on it then only stops it. */
export const QUIET_AFTER_GLIDE_MS = 300;
const STATES_OF_A_GLIDE = 4;

/** Follows one thing through observations, and says when it has stood still for long enough. */
export class Stillness {
  private state?: string;
  private statesSeen = 0;
  private since = 0;

  /** When it will count as still, unless it changes first. */
  get reachedAt(): number {
    return this.since + (this.statesSeen >= STATES_OF_A_GLIDE ? QUIET_AFTER_GLIDE_MS : QUIET_MS);
  }

  /** It is known to have been in `state` from `from` until `until`. */
  note(state: string, from: number, until: number): boolean {
    if (state !== this.state) {
      this.state = state;
      this.since = from;
      this.statesSeen++;
    }
    return until >= this.reachedAt;
  }
}
