/** A step that cannot be done as things stand. The message gives the remedy. */
export class SetupError extends Error {
  override name = 'SetupError';
}
