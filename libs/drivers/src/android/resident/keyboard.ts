import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { ToolError } from '#contract';
import { isWebDriverError } from '../../webdriver-client.js';
import { inPieces, isTypeable, KEYCODES } from '../keys.js';
import { type Clipboard, MOST_TEXT_BYTES } from './clipboard.js';
import type { ResidentServer } from './server.js';

/** WebDriver's names for keys that have no character (W3CKeyCode.java). */
const BACKSPACE = '\uE003';
const ENTER = '\uE007';
const KEYS_AT_ONCE = 300;
const PAUSE_MS = { fast: 0, careful: 60 };
const MS_PER_KEY = 100;
/** Flutter and web views fetch the clipboard some time after they have taken the key. */
const PASTE_MS = 500;

const elementSchema = z.object({ ELEMENT: z.string() });

/**
 * Key events, which go in at the caret, exist only for ASCII. Other text has to be set as the field's whole content,
 * and goes at its end, since the server tells of no caret (AxNodeInfoHelper.java). The server's own way of appending
 * loses the text of a field that has a hint, and takes a password's bullets for its text (SendKeysToElement.java).
 */
export class Keyboard {
  constructor(
    private readonly server: ResidentServer,
    private readonly clipboard: Clipboard,
    private readonly mayPaste: () => boolean,
  ) {}

  press(keycode: number): Promise<void> {
    return this.server.act('/appium/device/press_keycode', { keycode });
  }

  async type(text: string, pace: 'fast' | 'careful'): Promise<void> {
    for (const part of isTypeable(text) ? [text] : text.split(/(\n)/)) {
      if (isTypeable(part)) await this.strike([...part.replaceAll('\n', ENTER)], pace);
      else await this.append(part);
    }
  }

  erase(count: number): Promise<void> {
    return this.strike(Array<string>(count).fill(BACKSPACE), 'fast');
  }

  async clearFocusedField(): Promise<boolean> {
    const field = await this.focusedField();
    return field !== undefined && this.set(field, '');
  }

  private async strike(keys: string[], pace: 'fast' | 'careful'): Promise<void> {
    const pause = PAUSE_MS[pace] > 0 ? [{ type: 'pause', duration: PAUSE_MS[pace] }] : [];
    for (const piece of inPieces(keys, KEYS_AT_ONCE)) {
      const actions = piece.flatMap((value) => [{ type: 'keyDown', value }, { type: 'keyUp', value }, ...pause]);
      await this.server.act(
        '/actions',
        { actions: [{ type: 'key', id: 'keyboard', actions }] },
        piece.length * MS_PER_KEY,
      );
    }
  }

  private async append(text: string): Promise<void> {
    const field = await this.focusedField();
    const held = field === undefined ? undefined : await this.contentOf(field);
    const fits = held !== undefined && Buffer.byteLength(JSON.stringify(held + text)) <= MOST_TEXT_BYTES;
    if (!(field && fits && (await this.set(field, held + text)))) await this.paste(text);
  }

  /** Undefined for a password, which gives only bullets. */
  private async contentOf(field: string): Promise<string | undefined> {
    const text = await this.server.get(`${field}/text`, z.string());
    if (text === '' || (await this.showsHint())) return '';
    return (await this.server.get(`${field}/attribute/password`, z.string())) === 'true' ? undefined : text;
  }

  /** An empty field gives its hint as its text. Only the page source says so (UiObject2Element.java). */
  private async showsHint(): Promise<boolean> {
    const tags = (await this.server.get('/source', z.string())).split('<');
    return tags.some((tag) => tag.includes(' focused="true"') && tag.includes(' showing-hint="true"'));
  }

  /** Says false when what has the focus takes no text this way. */
  private async set(field: string, text: string): Promise<boolean> {
    // The server presses Enter after a text that ends in a backslash and an n.
    const last = text.endsWith('\\n') ? 'n' : '';
    try {
      await this.server.act(`${field}/value`, { text: text.slice(0, text.length - last.length), replace: true });
    } catch (error) {
      if (isWebDriverError(error, 'invalid element state', 'invalid argument')) return false;
      throw error;
    }
    await this.strike([...last], 'fast');
    return true;
  }

  /** The last resort, since it goes through the clipboard, where a secret must not stay. */
  private async paste(text: string): Promise<void> {
    // From Android 10 the clipboard cannot be read, so what its owner had copied could not be put back.
    if (!this.mayPaste()) {
      const why = "Here, text beyond ASCII would have to be pasted, and a personal phone's clipboard is left alone.";
      throw new ToolError(
        'unsupported',
        `${why} Look at the field, then type its whole text in place of what it holds.`,
      );
    }
    const before = await this.clipboard.read();
    await this.clipboard.write(text);
    try {
      await this.press(KEYCODES.paste);
      await sleep(PASTE_MS);
    } finally {
      await this.clipboard.write(Buffer.byteLength(before) > MOST_TEXT_BYTES ? '' : before);
    }
  }

  /** The path of the element that has the focus. */
  private async focusedField(): Promise<string | undefined> {
    try {
      return `/element/${encodeURIComponent((await this.server.get('/element/active', elementSchema)).ELEMENT)}`;
    } catch (error) {
      if (isWebDriverError(error, 'no such element')) return undefined;
      throw error;
    }
  }
}
