import { TextInput, type InputBehaviour } from '../../model/text-input.js';
import type { FieldOptions } from '../../ui/controls.js';
import type { Trap } from './trap.js';

const CORRECTIONS = new Map(Object.entries({ teh: 'the', adress: 'address', tapyard: 'tankard', ill: 'I’ll' }));

/** The invisible characters are the direction marks, odd spaces and combining accent that real apps emit. */
const SCRIPTS = {
  emoji: '🎉 Party 👩‍👩‍👧',
  japanese: '設定を開く',
  chinese: '确认订单',
  korean: '계속하기',
  hebrew: '\u200fשלום עולם\u200f',
  arabic: '\u202bمتابعة\u202c',
  marks: '\u200eWi\u2011Fi\u00a0\u2068Calling\u2069',
  decomposed: 'Cafe\u0301 “Zoe\u0308’s”',
};

function asPhoneNumber(text: string): string {
  const digits = text.replace(/\D/g, '').slice(0, 10);
  if (digits.length <= 3) return digits;
  const start = `(${digits.slice(0, 3)}) ${digits.slice(3, 6)}`;
  return digits.length <= 6 ? start : `${start}-${digits.slice(6)}`;
}

function fieldTrap(name: string, title: string, behaviour: InputBehaviour, look: Omit<FieldOptions, 'input'>): Trap {
  return {
    name,
    title,
    build: ({ hit, target }) => {
      const input = new TextInput({ ...behaviour, returnKey: 'done', onReturn: () => hit('return') });
      return {
        body: (column) => {
          column.field({ id: 'field', ...look, input });
          column.button(target('target', 'Save'));
        },
      };
    },
  };
}

export const TYPING_TRAPS: Trap[] = [
  fieldTrap('dropped-keys', 'Dropped keys', { dropsEvery: 6 }, { label: 'Message', placeholder: 'Type fast' }),
  fieldTrap('autocorrect', 'Autocorrect', { corrections: CORRECTIONS }, { label: 'Message', placeholder: 'Try “teh”' }),
  fieldTrap('formatted', 'Formatted input', { format: asPhoneNumber }, { label: 'Phone', placeholder: 'Ten digits' }),
  fieldTrap('secure', 'Secure field', {}, { role: 'secureField', label: 'Password', placeholder: 'Required' }),
  {
    name: 'unicode',
    title: 'Emoji and scripts',
    build: ({ row }) => {
      const input = new TextInput();
      return {
        body: (column) => {
          column.field({ id: 'field', label: 'Any text', placeholder: 'Type anything', input });
          column.rows(Object.entries(SCRIPTS).map(([id, title]) => row(id, title)));
        },
      };
    },
  },
];
