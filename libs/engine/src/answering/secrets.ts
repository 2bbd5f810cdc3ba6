import { isInput, quote, type Screen } from '#screen';

const MASK = '[secret]';
/** A quoted text in an answer, and the note that follows one that was cut. */
const QUOTED = /"((?:[^"\\\n]|\\.)*)"(…\+\d+ chars)?/g;
/** A shorter secret is in every other word, so it counts only as a whole text. */
const SHORTEST_PART = 4;
/** A longer secret is known by its start, since an answer may have cut it. */
const KNOWN_BY = 40;

/** The texts of secure steps, and what fields made of them. A text that holds one is masked whole. */
export class Secrets {
  private readonly texts = new Set<string>();

  add(text: string): void {
    for (const line of text.split(/\r?\n/)) {
      const start = Array.from(line.trim().slice(0, 2 * KNOWN_BY))
        .slice(0, KNOWN_BY)
        .join('');
      if (start !== '') this.texts.add(start).add(quote(start).slice(1, -1));
    }
  }

  /** A field may format, correct or split what is typed, so whatever the fields gained meanwhile is secret too. */
  addGains(before: Screen | undefined, after: Screen | undefined): void {
    const valuesOn = (screen?: Screen): string[] =>
      (screen?.elements ?? []).flatMap(({ role, value }) => (isInput(role) && role !== 'password' && value) || []);
    const earlier = new Set(valuesOn(before));
    for (const value of valuesOn(after)) if (!earlier.has(value)) this.add(value);
  }

  /** For a text from the phone. */
  mask(text: string): string {
    return this.isIn(text) ? MASK : text;
  }

  /** For an answer, where everything that came from the phone is quoted. */
  redact(answer: string): string {
    if (this.texts.size === 0) return answer;
    return answer.replace(QUOTED, (whole, inner: string, cut?: string) =>
      this.isIn(inner) || (cut && this.beginsAtEndOf(inner)) ? `"${MASK}"` : whole,
    );
  }

  redactData(data: Record<string, unknown>): Record<string, unknown> {
    if (this.texts.size === 0) return data;
    const revive = (key: string, value: unknown): unknown =>
      typeof value === 'string' && key !== 'ref' && key !== 'role' ? this.mask(value) : value;
    return JSON.parse(JSON.stringify(data), revive) as Record<string, unknown>;
  }

  get exist(): boolean {
    return this.texts.size > 0;
  }

  areShownOn(screen: Screen): boolean {
    const inSight = this.exist ? screen.elements.filter(({ sight }) => sight !== 'off_screen') : [];
    return inSight.some(({ texts, value = '' }) => [...texts, value].some((text) => this.isIn(text)));
  }

  private isIn(text: string): boolean {
    return [...this.texts].some((secret) => (secret.length < SHORTEST_PART ? text === secret : text.includes(secret)));
  }

  private beginsAtEndOf(text: string): boolean {
    const tail = text.slice(-KNOWN_BY);
    return [...this.texts].some((secret) => {
      const at = tail.lastIndexOf(secret.slice(0, SHORTEST_PART));
      return at >= 0 && secret.startsWith(tail.slice(at));
    });
  }
}
