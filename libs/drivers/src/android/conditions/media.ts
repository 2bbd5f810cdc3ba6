import { ToolError } from '#contract';
import { quote } from '#screen';
import type { Shell } from '../adb/shell.js';

const ALBUM = '/sdcard/Pictures/Tapyard';

function pathOf(name: string): string {
  if (!/^[^./\0][^/\0]*$/.test(name)) throw new ToolError('bad_params', `${quote(name)} is no name for a picture.`);
  return `${ALBUM}/${name}`;
}

/** The scanner adds a file that is there to the library, and drops one that is not. */
function scan(shell: Shell, name: string): Promise<void> {
  const uri = `file://${ALBUM}/${encodeURIComponent(name)}`;
  return shell.act('am', 'broadcast', '-a', 'android.intent.action.MEDIA_SCANNER_SCAN_FILE', '-d', uri);
}

export async function addMedia(shell: Shell, file: string, name: string): Promise<void> {
  await shell.push(file, pathOf(name));
  await scan(shell, name);
}

export async function removeMedia(shell: Shell, name: string): Promise<void> {
  await shell.act('rm', '-f', pathOf(name));
  await scan(shell, name);
}
