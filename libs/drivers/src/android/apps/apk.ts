import { createRequire } from 'node:module';
import { z } from 'zod';
import { ToolError } from '#contract';

interface ApkReader {
  open(file: string): Promise<{ readManifest(): Promise<unknown> }>;
}

export async function packageIn(file: string): Promise<string> {
  const reader = createRequire(import.meta.url)('@devicefarmer/adbkit-apkreader') as ApkReader;
  try {
    return z.object({ package: z.string() }).parse(await (await reader.open(file)).readManifest()).package;
  } catch {
    const hint = 'For an app bundle (.aab), make one with bundletool build-apks --mode=universal.';
    throw new ToolError('bad_params', `That file is no APK, which is what an Android phone installs. ${hint}`);
  }
}
