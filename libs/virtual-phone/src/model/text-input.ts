const segmenter = new Intl.Segmenter();
/** Longer than any emoji sequence, in UTF-16 units. */
const LONGEST_GRAPHEME = 64;

export interface InputBehaviour {
  /** Rewrites the whole text after every key, as a phone number field does. */
  format?: (text: string) => string;
  /** Words that are replaced when a space, punctuation or the return key ends them. */
  corrections?: Map<string, string>;
  /** Loses every nth key of a run that is typed faster than a person types. */
  dropsEvery?: number;
  returnKey?: 'return' | 'done' | 'next' | 'search';
  /** Runs after the return key has closed the keyboard. */
  onReturn?: () => void;
}

/** The text of a field, in the two parts on either side of the caret. */
export class TextInput {
  before = '';
  after = '';

  constructor(readonly behaviour: InputBehaviour = {}) {}

  get text(): string {
    return this.before + this.after;
  }

  set text(text: string) {
    this.before = text;
    this.after = '';
  }

  moveCaret(index: number): void {
    const { text } = this;
    this.before = text.slice(0, index);
    this.after = text.slice(index);
  }

  insert(key: string): void {
    if (/^[ .,!?]$/.test(key)) this.correctLastWord();
    this.before += key;
    this.reformat();
  }

  deleteBackward(): void {
    const tail = this.before.slice(-LONGEST_GRAPHEME);
    const last = segmenter.segment(tail).containing(tail.length - 1)?.segment ?? '';
    this.before = this.before.slice(0, this.before.length - last.length);
    this.reformat();
  }

  correctLastWord(): void {
    const { corrections } = this.behaviour;
    if (!corrections) return;
    const start = this.before.lastIndexOf(' ') + 1;
    const correction = corrections.get(this.before.slice(start));
    if (correction) this.before = this.before.slice(0, start) + correction;
  }

  private reformat(): void {
    if (this.behaviour.format) this.text = this.behaviour.format(this.text);
  }
}
