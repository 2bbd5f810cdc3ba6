import { ToolError } from '#contract';
import { type Element, quote, sameElement, type Screen } from '#screen';
import type { Hands } from '../phone.js';
import { withoutBanner } from '../touching/finding.js';
import { charactersOf, couldBeFormatted, isPlainlyFormatted, isSameText, mendingOf } from './comparison.js';
import type { Focus } from './focus.js';

/** One request's worth, so that a long text can be cancelled and shows progress. */
const CHARACTERS_AT_ONCE = 300;
/** A repair types in short pieces, so that one more dropped key costs little. */
const CHARACTERS_PER_REPAIR = 8;
const REPAIRS_WITHOUT_PROGRESS = 6;

/** How the text stands in the field. */
export type Entered = 'exact' | 'formatted' | 'hint' | 'alone' | 'unread' | 'field_gone';

/** Gets one text into one field, reading it back and repairing what the phone dropped. */
export class Entry {
  private screen: Screen;
  private field?: Element;

  constructor(
    private readonly hands: Hands,
    focus: Focus,
  ) {
    this.screen = focus.screen;
    this.field = focus.field;
  }

  private get held(): string {
    return this.field?.value ?? '';
  }

  async enter(text: string, replace: boolean): Promise<Entered> {
    const isHidden = this.field?.role === 'password';
    const kept = replace ? '' : this.held;
    if (replace && this.held !== '') await this.clear();
    await this.type(text, 'fast');
    if (!this.field) return 'unread';

    const wanted = kept + text;
    const fits = (held: string): boolean => (isHidden ? hasLengthOf(wanted, held) : isSameText(wanted, held));
    if (!(await this.readBack(fits))) return 'field_gone';
    if (fits(this.held)) return 'exact';
    if (!isHidden && isPlainlyFormatted(wanted, this.held)) return 'formatted';
    if (kept !== '' && !isHidden && isSameText(text, this.held)) return 'alone';
    if (isHidden && this.held === '') return 'unread';
    // In a field of one line a line break is the return key, which must not be pressed twice.
    if (text.includes('\n') && !this.held.includes('\n')) return this.unrepaired(wanted);
    if (!isHidden || wanted === '') return this.repair(wanted, kept === '');
    if (kept !== '') throw this.mismatch(wanted);
    return this.retypeHidden(wanted);
  }

  /** Bullets do not show which key was lost, so the text goes in again in pieces, each counted as it arrives. */
  private async retypeHidden(wanted: string): Promise<Entered> {
    const characters = charactersOf(wanted);
    await this.clear();
    for (let done = 0, bullets = 0, fruitless = 0; done < characters.length;) {
      const piece = characters.slice(done, done + (fruitless === 0 ? CHARACTERS_PER_REPAIR : 1));
      const fits = (held: string): boolean => hasLengthOf(piece.join(''), held.slice(bullets));
      await this.type(piece.join(''), 'careful');
      if (!(await this.readBack(fits))) return 'field_gone';
      if (fits(this.held)) {
        [done, bullets, fruitless] = [done + piece.length, this.held.length, 0];
        continue;
      }
      if (++fruitless === REPAIRS_WITHOUT_PROGRESS) throw this.mismatch(wanted);
      while (this.held.length > bullets) {
        // One backspace may take several bullets, so the count is read again.
        const before = this.held;
        await this.erase(piece.join('').length === piece.length ? before.length - bullets : 1);
        if (!(await this.readBack((held) => held.length < before.length))) return 'field_gone';
        if (this.held === before || this.held.length < bullets) throw this.mismatch(wanted);
      }
    }
    return 'exact';
  }

  private async repair(wanted: string, caretAtEnd: boolean): Promise<Entered> {
    const fits = (held: string): boolean => isSameText(wanted, held);
    let bestRemaining = Infinity;
    let repeats = 0;
    for (let fruitless = 0; fruitless < REPAIRS_WITHOUT_PROGRESS; fruitless++) {
      const before = this.held;
      const mending = caretAtEnd ? mendingOf(wanted, before) : undefined;
      if (mending) {
        if (mending.type.length < bestRemaining) [bestRemaining, fruitless] = [mending.type.length, 0];
        if (mending.erase > 0) await this.erase(mending.erase);
        await this.type(charactersOf(mending.type).slice(0, CHARACTERS_PER_REPAIR).join(''), 'careful');
      } else {
        await this.clear();
        await this.type(wanted, 'careful');
        caretAtEnd = true;
      }
      if (!(await this.readBack(fits))) return 'field_gone';
      if (fits(this.held)) return 'exact';
      if (isPlainlyFormatted(wanted, this.held)) return 'formatted';
      // The same result again is the field's own rule, not a dropped key.
      repeats = this.held === before ? repeats + 1 : 0;
      if (repeats >= (mending ? 3 : 1)) return this.unrepaired(wanted);
    }
    throw this.mismatch(wanted);
  }

  private unrepaired(wanted: string): Entered {
    // Some trees give an empty field's hint as its text.
    if (wanted === '') return 'hint';
    if (this.field?.role !== 'password' && couldBeFormatted(wanted, this.held)) return 'formatted';
    throw this.mismatch(wanted);
  }

  private mismatch(wanted: string): ToolError {
    const mayShow = this.field?.role !== 'password' && !this.hands.phone.secrets.has(wanted);
    const held = mayShow ? quote(this.held) : `${charactersOf(this.held).length} characters`;
    const why = 'It limits, corrects or drops what is typed.';
    return new ToolError('expect_failed', `The field holds ${held}, which is not what was typed. ${why}`);
  }

  private async clear(): Promise<void> {
    const { hands, screen, held } = this;
    if (await hands.actOn(screen, (driver) => driver.clearFocusedField())) return;
    await this.erase(charactersOf(held).length);
  }

  private erase(count: number): Promise<void> {
    return this.hands.actOn(this.screen, (driver) => driver.erase(count));
  }

  private async type(text: string, pace: 'fast' | 'careful'): Promise<void> {
    const characters = charactersOf(text);
    for (let start = 0; start < characters.length; start += CHARACTERS_AT_ONCE) {
      if (start > 0) this.hands.call.report({ progress: start, total: characters.length, message: 'Typing' });
      const piece = characters.slice(start, start + CHARACTERS_AT_ONCE).join('');
      await this.hands.actOn(this.screen, (driver) => driver.type(piece, pace));
    }
  }

  /** Says whether the field is still there and in front. Otherwise more keys would go somewhere else. */
  private async readBack(fits: (held: string) => boolean): Promise<boolean> {
    const { hands, field, screen: before } = this;
    const fieldOn = (screen: Screen): Element | undefined => field && sameElement(field, before, screen);
    const enough = (screen: Screen): boolean => fits(fieldOn(screen)?.value ?? '');
    const seen = await hands.phone.settling.screen(hands.call.signal, { enough });
    this.screen = await withoutBanner(hands, seen, () => false);
    this.field = fieldOn(this.screen);
    return this.field !== undefined && (fits(this.held) || !this.screen.alert);
  }
}

/** A secure field shows one bullet for each character, and platforms count characters differently. */
function hasLengthOf(wanted: string, bullets: string): boolean {
  return [wanted.length, Array.from(wanted).length, charactersOf(wanted).length].includes(bullets.length);
}
