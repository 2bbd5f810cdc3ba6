import { ToolError } from '#contract';
import { type Element, sameElement, type Screen } from '#screen';
import type { Hands } from '../phone.js';
import { withoutBanner } from '../touching/finding.js';
import { charactersOf } from './comparison.js';
import { type Focus, focusOn } from './focus.js';

/** About a second of typing. Between pieces, the field is seen to have the keyboard still. */
const FIRST_PIECE = 60;
/** A phone that takes a piece quicker than this is sent a longer one. */
const QUICK_PIECE_MS = 250;

/** The field that keys are going to, followed from one screen to the next. */
export class Field {
  private screen: Screen;
  /** Absent when the tree does not show it, or no longer does. */
  element?: Element;
  readonly isHidden: boolean;

  constructor(
    private readonly hands: Hands,
    focus: Focus,
  ) {
    this.screen = focus.screen;
    this.element = focus.field;
    this.isHidden = focus.field?.role === 'password';
  }

  get held(): string {
    return this.element?.value ?? '';
  }

  /** Says whether the phone cleared it whole, rather than as far as the tree shows it. */
  async clear(): Promise<boolean> {
    if (await this.hands.actOn(this.screen, (driver) => driver.clearFocusedField())) return true;
    await this.erase(charactersOf(this.held).length);
    return false;
  }

  async erase(count: number): Promise<void> {
    if (count > 0) await this.hands.actOn(this.screen, (driver) => driver.erase(count));
  }

  pressReturn(): Promise<void> {
    return this.hands.actOn(this.screen, (driver) => driver.press('enter'));
  }

  async type(text: string, pace: 'fast' | 'careful'): Promise<void> {
    const characters = charactersOf(text);
    let size = FIRST_PIECE;
    for (let sent = 0; sent < characters.length;) {
      if (sent > 0) await this.checkBetweenPieces(sent, characters.length);
      const piece = characters.slice(sent, sent + size);
      const startedAt = performance.now();
      await this.hands.actOn(this.screen, (driver) => driver.type(piece.join(''), pace));
      sent += piece.length;
      if (performance.now() - startedAt < QUICK_PIECE_MS) size *= 2;
    }
  }

  /** Waits until what it holds `fits`, or the screen has settled. Says whether the field is still there and in front. */
  async readBack(fits: (held: string) => boolean): Promise<boolean> {
    const { hands, element, screen: before } = this;
    const fieldOn = (screen: Screen): Element | undefined => element && sameElement(element, before, screen);
    const enough = (screen: Screen): boolean => fits(fieldOn(screen)?.value ?? '');
    const seen = await hands.phone.settling.screen(hands.call.signal, { enough });
    this.screen = await withoutBanner(hands, seen, () => false);
    this.element = fieldOn(this.screen);
    const isInFront = this.screen.app.id === before.app.id && this.screen.alert?.title === before.alert?.title;
    return isInFront && (this.element !== undefined || element === undefined);
  }

  /** False once the phone says that keys would go to another field, as with boxes that take one digit each. */
  async hasKeyboard(): Promise<boolean> {
    const { field } = await focusOn(this.hands, this.screen);
    return field === undefined || this.element === undefined || field === this.element;
  }

  private async checkBetweenPieces(sent: number, total: number): Promise<void> {
    this.hands.call.report({ progress: sent, total, message: 'Typing' });
    if ((await this.readBack(() => true)) && (await this.hasKeyboard())) return;
    const what = `The field lost the keyboard, so typing stopped after ${sent} of ${total} characters.`;
    throw new ToolError('not_actionable', `no_action: ${what} The last of those may have gone to what came up.`);
  }
}
