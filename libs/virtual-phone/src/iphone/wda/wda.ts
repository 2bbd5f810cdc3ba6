import { setTimeout as sleep } from 'node:timers/promises';
import type { AppRun } from '../../model/app.js';
import type { Camera } from '../../model/camera.js';
import type { Point } from '../../model/geometry.js';
import { now } from '../../model/log.js';
import type { Phone } from '../../model/phone.js';
import { closest, type Scene } from '../../model/scene.js';
import { Stroke } from '../../model/stroke.js';
import { performGesture } from '../../model/touch.js';
import { TAP_MS, type Profile } from '../profiles.js';
import type { Capture } from '../tree/capture.js';
import { applicationDraft, type Owner } from '../tree/drafts.js';
import { Element } from '../tree/element.js';
import { WdaError } from './errors.js';
import type { Session } from './session.js';
import { initialSettings, type Settings } from './settings.js';

export interface Application extends Owner {
  bundleId: string;
  pid: number;
  run?: AppRun;
}

const POLL_MS = 10;
/** XCTest cannot take a deeper snapshot (appium/appium#18085). */
const DEEPEST_SNAPSHOT = 62;

function staleError(what: string, cause = ''): WdaError {
  const hint = 'Make sure the application UI has the expected state';
  const message = `The previously found element "${what}" is not present in the current view anymore. ${hint}`;
  return new WdaError('stale element reference', cause ? `${message}. Original error: ${cause}` : message);
}

/** WebDriverAgent's state, and the XCTest operations that its routes share. */
export class Wda {
  settings: Settings;
  readonly springboard: Application;
  session?: Session;
  /** Counts the runner's exits. Work that began before one never goes on after it. */
  private exits = 0;
  private mainThread = Promise.resolve();
  private readonly trees = new WeakMap<Scene, Map<string, Element>>();

  constructor(
    readonly phone: Phone,
    readonly camera: Camera,
    readonly profile: Profile,
    private readonly capture?: Capture,
  ) {
    const { homeAppId, portrait } = phone.spec.hardware;
    this.settings = initialSettings(portrait.width);
    this.springboard = { bundleId: homeAppId, name: ' ', pid: 34, system: true, builtIn: true };
  }

  /** The app in front, whatever the system shows over it. */
  get foreground(): Application {
    const { capture, phone } = this;
    if (capture) return { bundleId: capture.appId, name: '', pid: 400, system: false, builtIn: false };
    const run = phone.front;
    if (!run) return this.springboard;
    const { id, name } = run.app;
    return { bundleId: id, name, pid: run.pid, run, system: false, builtIn: id === phone.spec.hardware.settingsAppId };
  }

  get systemOverlayShows(): boolean {
    return Boolean(this.phone.systemAlert ?? this.phone.banner);
  }

  async spend(ms: number): Promise<void> {
    const { exits } = this;
    await this.phone.timeline.spend(ms);
    if (exits !== this.exits) throw new Error('The runner has exited');
  }

  /** One job at a time, and none while the runner is wedged. */
  enqueue(job: () => Promise<void>): void {
    const { exits, phone } = this;
    this.mainThread = this.mainThread.then(async () => {
      while (exits === this.exits && phone.faults.runner === 'wedged') await sleep(POLL_MS, undefined, { ref: false });
      if (exits === this.exits) await job();
    });
  }

  /** The runner's process ends, and its session, settings and queue with it. The apps go on. */
  exit(): void {
    this.exits += 1;
    this.mainThread = Promise.resolve();
    this.session = undefined;
    this.settings = initialSettings(this.phone.spec.hardware.portrait.width);
  }

  /** activeApplication in FBSession.m. A request without a session gets only its last step. */
  activeApplication(session: Session | undefined): Application {
    const { foreground, settings, phone } = this;
    if (session && settings.defaultActiveApplication === foreground.bundleId) return foreground;
    const tested = session?.tested;
    if (tested?.bundleId === foreground.bundleId) {
      return settings.respectSystemAlerts && this.systemOverlayShows ? this.springboard : foreground;
    }
    if (tested?.expectedToRun && !phone.running(tested.bundleId)) {
      const message = `The application under test with bundle id '${tested.bundleId}' is not running, possibly crashed`;
      throw new WdaError('invalid element state', message);
    }
    const [x = 0, y = 0] = settings.activeAppDetectionPoint.split(',').map(Number);
    const atPoint = phone.scene().hit({ x, y });
    return closest(atPoint, (view) => view.system === true) ? this.springboard : foreground;
  }

  endSession(): void {
    const { session } = this;
    this.session = undefined;
    for (const abandon of session?.pending ?? []) abandon();
    if (session?.tested?.endsWithSession) this.phone.terminate(session.tested.bundleId);
  }

  /** Blocks for as long as the app hangs, or fails at `accessibilityDeadline`. */
  async awaitResponsive(app: Application): Promise<void> {
    const seconds = this.settings.accessibilityDeadline;
    await this.waitWhile(() => app.run?.frozen ?? false, seconds > 0 ? seconds : Infinity);
    if (!app.run?.frozen) return;
    throw staleError(
      `Application '${app.bundleId}'`,
      `The application with process identifier ${app.pid} did not confirm its main run loop is responsive within ` +
        `${seconds.toFixed(1)} second(s) and is likely in an unresponsive state. Aborting the accessibility snapshot ` +
        'request instead of risking an indefinite hang.',
    );
  }

  /** Waits until the app neither hangs nor animates, for at most `seconds`. A spinner never lets it rest. */
  async awaitIdle(seconds: number, leastMs = 0): Promise<void> {
    const { phone, profile } = this;
    const earliest = now() + leastMs;
    const spins = (): boolean => phone.scene().all.some(({ view }) => view.role === 'spinner');
    const animates = (): boolean => profile.animated && (phone.timeline.moving || spins());
    await this.waitWhile(() => now() < earliest || Boolean(phone.front?.frozen) || animates(), seconds);
  }

  /** The tree as it is halfway through `costMs`. */
  async snapshot(app: Application, costMs: number): Promise<Element> {
    await this.awaitResponsive(app);
    await this.spend(costMs / 2);
    const root = this.treeOf(app);
    await this.spend(costMs / 2);
    if (root.levels > DEEPEST_SNAPSHOT && !this.capture) {
      throw staleError(`Application '${app.bundleId}'`, 'Error kAXErrorIllegalArgument getting snapshot for element');
    }
    return root;
  }

  async element(session: Session, uuid: string): Promise<Element> {
    const { app, identity } = session.recall(uuid);
    if (!app.system && app.pid !== this.foreground.pid) throw staleError(uuid);
    const root = await this.snapshot(app, this.profile.elementMs);
    const element = root.descendants([root]).find((candidate) => candidate.identity === identity);
    if (!element) throw staleError(uuid);
    return element;
  }

  async synthesize(strokes: Stroke[]): Promise<void> {
    await this.spend(this.profile.beforeTouchMs);
    await performGesture(this.phone, strokes);
    await this.spend(this.profile.afterTouchMs);
  }

  /** XCTest's own gestures wait for the app to be idle, before and after. */
  async gesture(strokes: Stroke[]): Promise<void> {
    await this.awaitIdle(this.settings.waitForIdleTimeout);
    await this.synthesize(strokes);
    await this.awaitIdle(this.settings.waitForIdleTimeout, this.profile.idleCheckMs);
  }

  tap(point: Point): Promise<void> {
    return this.gesture([Stroke.press(point, TAP_MS)]);
  }

  private treeOf(app: Application): Element {
    const scene = this.phone.scene();
    const trees = this.trees.get(scene) ?? new Map<string, Element>();
    const depth = this.settings.snapshotMaxDepth;
    const key = `${app.pid} ${depth}`;
    const tree = trees.get(key) ?? new Element(this.capture?.application ?? applicationDraft(scene, app), scene, depth);
    this.trees.set(scene, trees.set(key, tree));
    return tree;
  }

  private async waitWhile(busy: () => boolean, seconds: number): Promise<void> {
    const deadline = now() + seconds * 1000;
    const { exits } = this;
    while (now() < deadline && busy()) {
      await sleep(POLL_MS, undefined, { ref: false });
      if (exits !== this.exits) throw new Error('The runner has exited');
    }
  }
}
