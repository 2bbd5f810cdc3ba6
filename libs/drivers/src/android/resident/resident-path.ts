import { z } from 'zod';
import { MAY_HAVE_HAPPENED, ToolError } from '#contract';
import type { Gesture, Stroke } from '#engine';
import { durationOf, toW3cActions } from '../../w3c-actions.js';
import { isWebDriverError, Silent } from '../../webdriver-client.js';
import { frozenApp, NO_TREE, type Path, type Source } from '../path.js';
import type { System } from '../system.js';
import { Clipboard } from './clipboard.js';
import { Keyboard } from './keyboard.js';
import { isAppSilent, type ResidentServer } from './server.js';

/** Less than a pixel, so it is lost in rounding. */
const HAIR = 0.001;

/**
 * The server sends no events during a pause, and a list may then take the speed of the last move for the speed at
 * which the finger lifts. A move that goes nowhere is sent as events that stand still.
 */
function withVisibleRests({ moves, ...stroke }: Stroke): Stroke {
  return { ...stroke, moves: moves.map(({ to, ms }, index) => ({ to: { x: to.x + index * HAIR, y: to.y }, ms })) };
}

/** Drives a phone through the UiAutomator2 server. */
export class ResidentPath implements Path {
  private readonly clipboard: Clipboard;
  private readonly keyboard: Keyboard;

  constructor(
    private readonly server: ResidentServer,
    private readonly system: System,
  ) {
    this.clipboard = new Clipboard(server);
    this.keyboard = new Keyboard(server, this.clipboard, () => system.isDedicated);
  }

  async source(): Promise<Source> {
    try {
      return { xml: await this.server.get('/source', z.string()) };
    } catch (error) {
      if (isAppSilent(error)) return { xml: NO_TREE };
      // A new server was silent too, so it is the app that holds the read up.
      if (error instanceof Silent) throw frozenApp();
      throw error;
    }
  }

  async screenshot(): Promise<Buffer> {
    try {
      return Buffer.from(await this.server.get('/screenshot', z.string()), 'base64');
    } catch (error) {
      if (!isWebDriverError(error, 'unable to capture screen')) throw error;
      throw new ToolError('unsupported', 'The app in front forbids screenshots. Use look without one.');
    }
  }

  async touch(gesture: Gesture): Promise<void> {
    const actions = toW3cActions(gesture.map((strokes) => strokes.map(withVisibleRests)));
    await this.injecting(this.server.act('/actions', actions, durationOf(gesture)));
  }

  press(keycode: number): Promise<void> {
    return this.injecting(this.keyboard.press(keycode));
  }

  type(text: string, pace: 'fast' | 'careful'): Promise<void> {
    return this.injecting(this.keyboard.type(text, pace));
  }

  erase(count: number): Promise<void> {
    return this.injecting(this.keyboard.erase(count));
  }

  clearFocusedField(): Promise<boolean> {
    return this.keyboard.clearFocusedField();
  }

  /** Since Android 10, an app that is not in front is told that the clipboard is empty. */
  async readClipboard(): Promise<string | undefined> {
    const text = await this.clipboard.read();
    return text === '' && this.system.api >= 29 ? undefined : text;
  }

  writeClipboard(text: string): Promise<void> {
    return this.clipboard.write(text);
  }

  /** The server reports failure if any one event of many was not taken (ActionsExecutor.java). */
  private async injecting(action: Promise<void>): Promise<void> {
    try {
      await action;
    } catch (error) {
      if (!isWebDriverError(error, 'invalid element state')) throw error;
      throw new ToolError('not_answering', `The app did not take all of that. ${MAY_HAVE_HAPPENED}`);
    }
  }
}
