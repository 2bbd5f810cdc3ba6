import fc from 'fast-check';
import { quote } from '#screen';
import { iosApp, read, text } from '../../screen/test/trees.js';
import { Secrets } from '../src/answering/secrets.js';

const SECRET = 'Kx9-walrus/Quartz"77';

function knowing(...texts) {
  const secrets = new Secrets(() => false);
  for (const text of texts) secrets.add(text);
  return secrets;
}

describe('a secret', () => {
  it.each([
    ['whole', `Hello, ${SECRET}!`],
    ['in capitals', SECRET.toUpperCase()],
    ['regrouped', 'kx9w alru squa rtz7 7'],
    ['wrapped', 'Kx9-wal\nrus/Qua\nrtz"77'],
    ['in wide letters', 'Ｋｘ９ｗａｌｒｕｓ'],
    ['cut at its end', 'Hello, Kx9-w…'],
    ['cut at its start', '...tz"77'],
    ['cut by the answer', `${'x'.repeat(194)} ${SECRET}`],
    ['in a link', `app://in?key=${encodeURIComponent(SECRET)}`],
  ])('is masked %s', (_, shown) => {
    expect(knowing(SECRET).redact(`e1 input ${quote(shown)} focused`)).toBe('e1 input "[secret]" focused');
  });

  it('is masked outside quotes, where a role that it resembles is not', () => {
    const secrets = knowing('password123', '4821');
    expect(secrets.redact('e1 password #password123 at 48,21: PIN 4821')).toBe(
      'e1 password #[secret] at 48,21: PIN [secret]',
    );
  });

  it('is masked when it is spread over several elements', () => {
    const secrets = knowing('739104');
    secrets.notice(read(iosApp(text('Code', 100), text('739', 200), text('104', 300))));
    expect(secrets.redact('"Code"\n"739"\n"104"')).toBe('"Code"\n"[secret]"\n"[secret]"');
  });

  it('that is an address does not hide its domain', () => {
    const secrets = knowing('tester2@trailhead.example');
    expect(secrets.redact('"Trailhead example" "Hi, Tester2@trail…"')).toBe('"Trailhead example" "[secret]"');
  });

  it('never stays in an answer or its data, whatever it is and whatever surrounds it', () => {
    const words = fc.string({ unit: 'grapheme', maxLength: 30 });
    const secret = fc.string({ minLength: 4, maxLength: 60 }).filter((it) => it.replaceAll(' ', '').length >= 4);
    const isMasked = (it, before, after) => {
      const [secrets, shown] = [knowing(it), `${before} ${it} ${after}`];
      expect(secrets.redact(quote(shown))).toMatch(/^"\[+secret\]+"$/);
      expect(secrets.redactData({ texts: [shown] })).toEqual({ texts: ['[secret]'] });
    };
    fc.assert(fc.property(secret, words, words, isMasked), { seed: 1, numRuns: 300 });
  });
});

describe('personal data', () => {
  it.each([
    ['4242424242424242', '[card]'],
    ['Visa 4242 4242 4242 4242 12/30', 'Visa [card] 12/30'],
    ['No. 7 3782-822463-10005', 'No. 7 [card]'],
    ['5555 5555\n5555 4444', '[card]'],
    ['4242 4242 4242 4243'],
    ['IMEI 490154203237518'],
    ['+1 415 555 0199'],
    ['ada@example.com'],
  ])('on any phone: %j', (shown, told = shown) => {
    expect(knowing().redact(quote(shown))).toBe(quote(told));
  });

  it('on a personal phone includes addresses, but for what the session typed', () => {
    const secrets = new Secrets(() => true);
    for (const typed of ['Ada@example.com', '4242', '4242', '4242', '4242']) secrets.noteTyped(typed);
    const shown = 'To\nada@example.com, grace@example.org. 4242 4242 4242 4242 or 5555555555554444';
    expect(secrets.redact(quote(shown))).toBe(quote('To\nada@example.com, [email]. 4242 4242 4242 4242 or [card]'));
  });
});
