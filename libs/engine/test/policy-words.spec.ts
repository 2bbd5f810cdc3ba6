import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { DEFAULT_POLICY, policySchema } from '#contract';
import { readScreen } from '#screen';
import { contactsOf, touching } from '../src/policy/intents.js';
import { objectionTo, phraseIn } from '../src/policy/words.js';
import { tapAt } from '../src/touching/gestures.js';

const RUNS = { seed: 6, numRuns: 400 };
const { confirm: WORDS } = DEFAULT_POLICY;
const found = (text, phrases = WORDS) => phraseIn([{ text }], phrases);

describe('the words of a policy', () => {
  const phrase = fc.constantFrom(...WORDS);
  const filler = fc.array(fc.constantFrom('my', 'account', '3', 'ÉTÉ', 'now', '🗑️', '$9.99'), { maxLength: 3 });
  const edge = fc.constantFrom(' ', '\n', '\u00a0', ', ', '…', ' (', '/', '-', '“', '\u200f ');
  const letters = fc.stringMatching(/^[a-zA-Z0-9éжß]{1,4}$/);

  it('are found in any case, between any punctuation, however they are spaced or marked', () => {
    const marks = fc.array(fc.constantFrom('', '', '\u00ad', '\u200b', '\u202a'), { minLength: 10, maxLength: 10 });
    const cases = fc.array(fc.boolean(), { minLength: 10, maxLength: 10 });
    const space = fc.constantFrom(' ', '  ', '\u00a0', '\n', '-', '\u2011');
    fc.assert(
      fc.property(phrase, filler, edge, edge, marks, cases, space, (word, others, left, right, mark, upper, gap) => {
        const spelled = [...word].map((it, at) => (it === ' ' ? gap : upper[at] ? it.toUpperCase() : it) + mark[at]);
        expect(found([...others, left + spelled.join('') + right, ...others].join(' '))).toBe(word);
      }),
      RUNS,
    );
  });

  it('are never found inside a longer word', () => {
    fc.assert(
      fc.property(phrase, letters, fc.boolean(), filler, (word, extra, isBefore, others) => {
        expect(found([...others, isBefore ? extra + word : word + extra].join(' '), [word])).toBeUndefined();
      }),
      RUNS,
    );
  });

  it('are text, and never a pattern', () => {
    const odd = fc.stringMatching(/^[.*+?^$|\\()[\]{}]{1,6}$/);
    fc.assert(
      fc.property(odd, (signs) => {
        expect(found(`a${signs}b`, [`a${signs}b`])).toBeDefined();
        expect(found('ab aab a b', [`a${signs}b`])).toBeUndefined();
      }),
      RUNS,
    );
  });

  it.each([
    ['删除照片', '删除', true],
    ['삭제하기', '삭제', true],
    ['KONTO LÖSCHEN', 'löschen', true],
    ['Ｄｅｌｅｔｅ', 'Delete', true],
    ['Recently Deleted', 'Delete', false],
    ['Design outline', 'Sign out', false],
  ])('%s and %s: %s', (text, word, isFound) => expect(found(text, [word]) !== undefined).toBe(isFound));

  it('are replaced list by list in an app, and a block outranks a question and the switch', () => {
    const written = { block: ['Wipe'], apps: { a: { confirm: [] }, b: { block: ['Delete account'] } } };
    const rule = (text, id, changes) =>
      objectionTo([{ text }], policySchema.parse({ ...written, ...changes }), { id })?.rule;
    expect([rule('Delete', 'a'), rule('Wipe', 'a'), rule('Delete', 'constructor')]).toEqual([
      undefined,
      'block',
      'confirm',
    ]);
    expect([rule('Delete account', 'b'), rule('Delete', 'b'), rule('Wipe', 'b')]).toEqual([
      'block',
      'confirm',
      undefined,
    ]);
    expect(['Delete', 'Wipe'].map((text) => rule(text, 'c', { confirmations: false }))).toEqual([undefined, 'block']);
  });
});

const captures = process.env.TAPYARD_CAPTURES;

(captures ? it : it.skip)('of a tap on everything in every capture, only those on risky controls need approval', () => {
  const files = readdirSync(captures, { recursive: true, encoding: 'utf8' });
  const asked = [];
  let taps = 0;
  for (const file of files.filter((name) => /^(ios|android).*\.(xml|json)$/.test(name))) {
    const screen = readScreen(readFileSync(join(captures, file), 'utf8'));
    for (const { aim, role, texts } of screen.elements.filter(({ sight, aim }) => sight === 'visible' && aim)) {
      const labels = contactsOf(screen, touching(tapAt(aim)), []).flatMap((contact) => contact.labels);
      if (objectionTo(labels, DEFAULT_POLICY, screen.app)) asked.push(`${role} ${texts[0]}`);
      taps += 1;
    }
  }
  expect(taps).toBeGreaterThan(500);
  expect(asked.sort()).toEqual([
    'button DELETE',
    'button Delete',
    'button Delete',
    'button Remove',
    'button Remove',
    'button Send',
    'button delete 1',
  ]);
});
