import { LIMITS } from '#contract';

/** At least 13 digits, in any grouping. In an answer a line break within a text is written as a backslash and an n. */
const DIGIT_RUN = /(?<!\d)\d(?:(?:[\p{Zs}\p{Pd}\p{Cf}]|\\n){0,3}\d){12,}/gu;
/** The first digits and lengths that the card networks issue. An IMEI passes Luhn's check too, and is none of these. */
const CARD = /^(4(\d{12}|\d{15}|\d{18})|(5\d|2[2-7])\d{14}|220\d{16}|3[47]\d{13}|3[0689]\d{12,17}|(35|6\d)\d{14,17})$/;
const SHORTEST_CARD = 13;
const LONGEST_CARD = 19;
const ADDRESS =
  /(?:(?<=\\[nrt])|(?<![\p{L}\p{N}._%+\\-]))[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){0,8}\.\p{L}{2,24}/gu;
/** Where an answer or an app cut a text, what is left of a number or an address can no longer be checked. */
const CUT_NUMBER = /(?<!\d)[2-6](?:[\p{Zs}\p{Pd}]?\d){7,17}(?=[\p{Zs}\p{Pd}]?"?…)/gu;
const CUT_ADDRESS = /(?<![\p{L}\p{N}._%+\\-])[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}.-]{0,64}(?="?…)/gu;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits[digits.length - 1 - place]) * (1 + (place % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** Masks card numbers and, on someone's own phone, e-mail addresses, unless the session typed them. */
export class PersonalData {
  /** The newest of what was typed, run together, since a number may be typed into several boxes. */
  private typed = '';

  constructor(private readonly isPersonal: () => boolean) {}

  noteTyped(text: string): void {
    this.typed = (this.typed + text.toLowerCase().replace(/[\s-]/g, '')).slice(-2 * LIMITS.typedCharacters);
  }

  mask(text: string): string {
    const hasCut = text.includes('…');
    const unlessTyped = (mask: string) => (found: string) => (this.wasTyped(found) ? found : mask);
    let masked = text.replace(DIGIT_RUN, (run) => this.maskCards(run));
    if (hasCut) masked = masked.replace(CUT_NUMBER, unlessTyped('[card]'));
    if (!text.includes('@') || !this.isPersonal()) return masked;
    masked = masked.replace(ADDRESS, unlessTyped('[email]'));
    return hasCut ? masked.replace(CUT_ADDRESS, unlessTyped('[email]')) : masked;
  }

  private wasTyped(text: string): boolean {
    return this.typed.includes(text.toLowerCase().replace(/[\s\p{Pd}]/gu, ''));
  }

  /** A run may hold more than the number, such as the month that follows it. */
  private maskCards(run: string): string {
    const groups = [...run.matchAll(/\d+/g)];
    let [masked, done] = ['', 0];
    for (const [first, { index: start }] of groups.entries()) {
      let digits = '';
      for (const { 0: group, index } of groups.slice(first, first + LONGEST_CARD)) {
        digits += group;
        if (digits.length > LONGEST_CARD) break;
        if (digits.length < SHORTEST_CARD || !CARD.test(digits) || !passesLuhn(digits) || this.wasTyped(digits))
          continue;
        if (start >= done) masked += `${run.slice(done, start)}[card]`;
        done = Math.max(done, index + group.length);
      }
    }
    return masked + run.slice(done);
  }
}
