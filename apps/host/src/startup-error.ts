/** Something that whoever starts the host can put right. Its message is the whole report. */
export class StartupError extends Error {
  override readonly name = 'StartupError';
}
