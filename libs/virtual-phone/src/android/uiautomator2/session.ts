import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { isEmpty } from '../../model/geometry.js';
import { descendants, type Node, type Window } from '../tree/node.js';
import { activeWindow, allWindows } from '../tree/windows.js';
import { RunnerError } from './errors.js';
import type { Runner } from './runner.js';

export const W3C_ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';

const CACHED_ELEMENTS = 500;
/** AXWindowHelpers asks for the active window's root for this long. */
const ROOT_TIMEOUT_MS = 10_000;
/** After this long, the accessibility service gives up on one window. */
const WINDOW_TIMEOUT_MS = 5000;

export interface Element {
  node: Node;
  appId: string;
  /** The same for as long as the view exists. */
  key: string;
}

export function notFound(): RunnerError {
  return new RunnerError(
    'no such element',
    'An element could not be located on the page using the given search parameters',
  );
}

export class Session {
  readonly id = randomUUID();
  private readonly keys = new LRUCache<string, string>({ max: CACHED_ELEMENTS });

  constructor(
    private readonly runner: Runner,
    readonly capabilities: Record<string, unknown>,
  ) {}

  /** Waits for the screen to be idle, and reads its windows. An app that hangs hands out no tree. */
  async windows(all = this.runner.settings.enableMultiWindows): Promise<Window[]> {
    const { android, settings } = this.runner;
    await android.awaitIdle(settings.waitForIdleTimeout);
    const responsive = await android.awaitResponsive(all ? WINDOW_TIMEOUT_MS : ROOT_TIMEOUT_MS);
    if (all) return allWindows(android).filter(({ active }) => responsive || !active);
    if (responsive) return [activeWindow(android)];
    throw new RunnerError(
      'unknown error',
      `Timed out after ${ROOT_TIMEOUT_MS}ms waiting for the root AccessibilityNodeInfo in the active window. ` +
        'Make sure the active window is not constantly hogging the main UI thread',
    );
  }

  /** UiAutomator's own searches cover every window. */
  async elements(): Promise<Element[]> {
    return (await this.windows(true)).flatMap(({ root, appId, title }) =>
      descendants(root)
        .map((node, place) => ({ node, appId, key: node.placed?.key ?? `${title} ${node.className} ${place}` }))
        .filter(({ node }) => !isEmpty(node.bounds)),
    );
  }

  async focused(): Promise<Element> {
    const element = (await this.elements()).find(({ node }) => node.focused);
    if (!element) throw notFound();
    return element;
  }

  async element(id: string): Promise<Element> {
    const key = this.keys.get(id);
    if (key === undefined) {
      throw new RunnerError('no such element', `The element identified by '${id}' is not present in the cache`);
    }
    const element = (await this.elements()).find((other) => other.key === key);
    if (!element) throw new RunnerError('stale element reference', `The element '${id}' does not exist in DOM anymore`);
    return element;
  }

  remember({ key }: Element): Record<string, string> {
    const id = randomUUID();
    this.keys.set(id, key);
    return { ELEMENT: id, [W3C_ELEMENT]: id };
  }
}
