import { Script } from 'node:vm';
import { UnreadableFile } from '../../readers/document.js';

const FAKER_CALL = /(?<![\w$.])faker\s*\.\s*\w+\s*\(/;

/** Maestro's `faker` is a Java library. */
export function whyUnrunnable(source: string): string | undefined {
  const isOwn = /\b(?:const|let|var)\s+faker\b/.test(source);
  return FAKER_CALL.test(source) && !isOwn ? 'faker is not supported. Use inputRandomText or Math.random.' : undefined;
}

/** Node only compiles the source here, to find its mistakes. It is run in the sandbox alone. @throws UnreadableFile */
export function checkJavaScript(source: string): void {
  try {
    new Script(source, { filename: 'flow' });
  } catch (error) {
    const { message, stack = '' } = error as Error;
    throw new UnreadableFile(Number(/^flow:(\d+)/.exec(stack)?.[1] ?? 1), `Not valid JavaScript. ${message}.`);
  }
  const why = whyUnrunnable(source);
  if (why) throw new UnreadableFile(source.slice(0, source.search(FAKER_CALL)).split('\n').length, why);
}
