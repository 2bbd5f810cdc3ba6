/** Undoes start-up, last step first, however far it came. */
export class Teardown {
  private readonly steps: (() => unknown)[] = [];
  private finished?: Promise<void>;

  add(step: () => unknown): void {
    this.steps.unshift(step);
  }

  run(): Promise<void> {
    this.finished ??= this.runSteps();
    return this.finished;
  }

  private async runSteps(): Promise<void> {
    for (const step of this.steps) {
      try {
        await step();
      } catch {
        // A service that is already gone must not keep the others open.
      }
    }
  }
}
