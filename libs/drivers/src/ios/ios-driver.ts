import { z } from 'zod';
import { type Rect, ToolError } from '#contract';
import { type App, DeviceFault, type Driver, type Gesture, type LaunchOptions } from '#engine';
import { type Element, readScreen, type Screen, SourceError } from '#screen';
import { followMjpeg } from '../mjpeg.js';
import { durationOf, toW3cActions } from '../w3c-actions.js';
import { isWebDriverError } from '../webdriver-client.js';
import { DeviceControls } from './device-controls.js';
import { KnownApps, SPRINGBOARD } from './known-apps.js';
import { launchArguments } from './launch-arguments.js';
import { focusedHandle, handleOf } from './wda-elements.js';
import { appInFront, ask, LAUNCH_MS } from './wda-queries.js';

/** These two attributes make a read several times slower, so visibility is worked out on the host. */
const SOURCE_PATH = '/source?format=xml&excluded_attributes=visible,accessible';
/** Letters a second. 60 is WebDriverAgent's own default. */
const TYPING_FREQUENCY = { fast: 60, careful: 12 };
const WHEEL_MS = 45_000;

const rectSchema = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });

/** Drives an iPhone or a simulator through WebDriverAgent. */
export class IosDriver extends DeviceControls implements Driver {
  private readonly known = new KnownApps();

  /** A simulator's runner is built without the volume buttons (XCUIDevice+FBHelpers.m). */
  get buttons(): string[] {
    return this.backend.isSimulator ? ['home', 'enter'] : ['home', 'volumeUp', 'volumeDown', 'enter'];
  }

  async readScreen(): Promise<Screen> {
    const screen = await this.readTree();
    // An older runner's tree does not name its app.
    screen.app.id ??= await appInFront(this.wda);
    this.known.note(screen.app);
    if (screen.app.id !== SPRINGBOARD || !(await this.isLocked())) return screen;
    if (await this.backend.wake?.()) return this.readScreen();
    throw new DeviceFault('locked', 'The phone is locked. A person must unlock it.');
  }

  async screenshot(): Promise<Buffer> {
    return Buffer.from(await this.wda.send({ method: 'GET', path: '/screenshot' }, z.string()), 'base64');
  }

  stream(onFrame: (jpeg: Buffer) => void, signal: AbortSignal): void {
    const { connectToStream } = this.backend;
    if (connectToStream) void followMjpeg(connectToStream, onFrame, signal);
  }

  async isHittable(element: Element): Promise<boolean | undefined> {
    try {
      const handle = await handleOf(this.wda, element);
      // It is no longer where it was read.
      if (handle === undefined) return false;
      return await ask(this.wda, `/element/${handle}/attribute/hittable`, z.boolean());
    } catch (error) {
      if (isWebDriverError(error)) return error.error === 'stale element reference' ? false : undefined;
      throw error;
    }
  }

  async touch(gesture: Gesture): Promise<void> {
    await this.wda.act('/actions', toW3cActions(gesture), durationOf(gesture));
  }

  async press(button: string): Promise<void> {
    if (button === 'enter') await this.type('\n', 'fast');
    else await this.wda.act('/wda/pressButton', { name: button });
  }

  async adjust(element: Element, value: string | number): Promise<void> {
    const handle = await handleOf(this.wda, element);
    if (handle === undefined) throw new ToolError('stale', 'It moved before it could be set. Try again.');
    // For a wheel or a slider, this route turns or drags instead of typing (FBElementCommands.m).
    await this.wda.act(`/element/${handle}/value`, { text: String(value) }, WHEEL_MS);
  }

  async focusedFrame(): Promise<Rect | undefined> {
    const handle = await focusedHandle(this.wda);
    return handle === undefined ? undefined : ask(this.wda, `/element/${handle}/rect`, rectSchema);
  }

  async type(text: string, pace: 'fast' | 'careful'): Promise<void> {
    const frequency = TYPING_FREQUENCY[pace];
    await this.wda.act('/wda/keys', { value: [text], frequency }, (text.length / frequency) * 1000);
  }

  erase(count: number): Promise<void> {
    return this.type('\b'.repeat(count), 'fast');
  }

  async clearFocusedField(): Promise<boolean> {
    const handle = await focusedHandle(this.wda);
    if (handle !== undefined) await this.wda.act(`/element/${handle}/clear`);
    return handle !== undefined;
  }

  async apps(): Promise<{ apps: App[]; complete: boolean }> {
    const apps = await this.backend.apps?.list();
    return { apps: apps ?? this.known.list(), complete: apps !== undefined };
  }

  async launch(bundleId: string, options: LaunchOptions): Promise<void> {
    const body = { bundleId, arguments: launchArguments(options), environment: options.env ?? {} };
    await this.wda.act('/wda/apps/launch', body, LAUNCH_MS);
  }

  async terminate(bundleId: string): Promise<boolean> {
    if (bundleId === SPRINGBOARD)
      throw new ToolError('not_actionable', 'no_action: The Home screen is no app to close.');
    return (await this.wda.act('/wda/apps/terminate', { bundleId })) === true;
  }

  async openUrl(url: string): Promise<void> {
    await this.wda.act('/url', { url }, LAUNCH_MS);
  }

  private async readTree(): Promise<Screen> {
    try {
      return readScreen(await this.wda.inSession({ method: 'GET', path: SOURCE_PATH }, z.string()));
    } catch (error) {
      if (error instanceof SourceError)
        throw new DeviceFault('not_answering', `The phone sent no usable tree. ${error.message}`);
      if (!isWebDriverError(error)) throw error;
      throw new ToolError('not_answering', 'The app does not answer; it may be frozen. Wait, or use close_app.');
    }
  }
}
