import { setTimeout as sleep } from 'node:timers/promises';
import { type Size, ToolError } from '#contract';
import { DeviceFault } from '#engine';
import { isControl, readScreen, type Screen, SourceError } from '#screen';
import type { Path, Source } from './path.js';
import { lockedFault, type System } from './system.js';

const SYSTEM_UI = 'com.android.systemui';
/** One point is one pixel at this density. */
const BASE_DENSITY = 160;
/** Between two activities there is a moment with no window to read. */
const NO_WINDOW_MS = 3000;
const POLL_MS = 100;

export interface Display {
  /** In pixels, as the phone is held when it is not turned. */
  natural: Size;
  scale: number;
}

/** `uiautomator dump` holds one window. Without the keyboard, what lies under it would pass for touchable. */
function withKeyboard({ xml, keyboard }: Source): string {
  if (!keyboard || keyboard.top >= keyboard.bottom || !xml.includes('<node')) return xml;
  const bounds = `[${keyboard.left},${keyboard.top}][${keyboard.right},${keyboard.bottom}]`;
  const node = `<node class="android.widget.FrameLayout" resource-id="android:id/inputArea" bounds="${bounds}"/>`;
  return xml.replace('</hierarchy>', `${node}</hierarchy>`);
}

/** The tree holds nothing, or only the system's bars. */
function lacksWindow({ app, elements }: Screen): boolean {
  return app.id === undefined || (app.id === SYSTEM_UI && !elements.some(({ role }) => isControl(role)));
}

/** Turns either path's tree into a screen in points. The shell is asked only when the tree leaves a doubt. */
export class ScreenReader {
  private known?: Display;
  /** The root states the rotation and the usable size, so it changes when a phone is unfolded or rescaled. */
  private knownFor = '';
  private turns = 0;

  constructor(private readonly system: System) {}

  async display(): Promise<Display> {
    return (this.known ??= await this.measure());
  }

  forgetDisplay(): void {
    this.known = undefined;
  }

  async read(path: Path): Promise<Screen> {
    const { system } = this;
    const deadline = performance.now() + NO_WINDOW_MS;
    for (;;) {
      const source = await path.source();
      const screen = await this.toScreen(source);
      const isDoubtful = lacksWindow(screen) || screen.app.id === SYSTEM_UI;
      if (screen.locked || (isDoubtful && (await system.isLocked()))) throw lockedFault();
      if (!lacksWindow(screen)) return screen;

      const { app } = await system.windows();
      if (app === SYSTEM_UI) return screen;
      if (app === undefined || source.isWithheld) return this.toScreen(source, app ?? (await system.resumedApp()));
      // Android waits five seconds for a window whose app is stuck, and then leaves it out.
      if (performance.now() >= deadline) {
        throw new ToolError(
          'not_answering',
          `The app ${app} does not answer; it may be frozen. Wait, or use close_app.`,
        );
      }
      await sleep(POLL_MS);
    }
  }

  private async toScreen(source: Source, app?: string): Promise<Screen> {
    const root = /<hierarchy\b[^>]*>/.exec(source.xml)?.[0] ?? '';
    const rotation = /\brotation="(\d)"/.exec(root)?.[1];
    const state = `${this.system.link.connection} ${root}`;
    if (rotation !== undefined) {
      if (state !== this.knownFor) this.forgetDisplay();
      this.knownFor = state;
      this.turns = Number(rotation);
    }
    const { natural, scale } = await this.display();
    const [width, height] = this.turns % 2 === 0 ? [natural.width, natural.height] : [natural.height, natural.width];
    try {
      return readScreen(withKeyboard(source), {
        size: { width: width / scale, height: height / scale },
        scale,
        app: { id: app },
      });
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      throw new DeviceFault('not_answering', `The phone sent no usable tree. ${error.message}`);
    }
  }

  /** `wm` states the physical value, and then the one that overrides it, if any does. */
  private async measure(): Promise<Display> {
    const { text } = await this.system.shell.run(
      [
        ['wm', 'size'],
        ['wm', 'density'],
      ],
      { acts: false },
    );
    const size = [...text.matchAll(/size: (\d+)x(\d+)/g)].at(-1);
    const density = [...text.matchAll(/density: (\d+)/g)].at(-1);
    if (!size || !density) throw new DeviceFault('not_answering', 'The phone does not tell the size of its screen.');
    return { natural: { width: Number(size[1]), height: Number(size[2]) }, scale: Number(density[1]) / BASE_DENSITY };
  }
}
