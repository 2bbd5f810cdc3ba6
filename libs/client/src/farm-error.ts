/** A request that the farm refused, or never answered. The message is fit to show to a person. */
export class FarmError extends Error {
  override name = 'FarmError';

  constructor(
    /** The API's own code, or `unreachable`, or `unexpected` when what answered is not a farm. */
    readonly code: string,
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }

  /** The farm is away or restarting. A request that changes something may have arrived all the same. */
  get isOutage(): boolean {
    return this.code === 'unreachable' || [502, 503, 504].includes(this.status ?? 0);
  }
}
