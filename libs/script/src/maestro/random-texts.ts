// Never seeded: suites use these for names that must differ from one attempt to the next.
import { randomInt } from 'node:crypto';

const FIRST_NAMES = 'Ada Ben Chloe David Elena Femi Grace Hugo Ines Jonas Kira Liam Maya Noah Olga Priya'.split(' ');
const LAST_NAMES = 'Adams Berg Costa Diaz Evans Fischer Garcia Hall Ito Jones Khan Lopez Moreau Novak'.split(' ');
const CITIES = 'Accra Berlin Chicago Dublin Hanoi Lima Lisbon Madrid Nairobi Osaka Oslo Perth Quito Seoul'.split(' ');
const COUNTRIES = 'Brazil Canada Chile Egypt France Ghana India Italy Japan Kenya Mexico Norway Peru Spain'.split(' ');
const COLOURS = 'black blue cyan gold green indigo ivory lime maroon olive orange pink red teal white'.split(' ');

function oneOf(choices: string | string[]): string {
  return choices[randomInt(choices.length)] ?? '';
}

function drawn(characters: string, length: number): string {
  return Array.from({ length }, () => oneOf(characters)).join('');
}

/** Maestro takes a length below 1 for 8. */
const usable = (length: number): number => (length < 1 ? 8 : length);
const letters = (length: number): string => drawn('abcdefghijklmnopqrstuvwxyz', usable(length));

export const randomText = {
  letters,
  digits: (length: number): string => oneOf('123456789') + drawn('0123456789', usable(length) - 1),
  email: (): string => `${oneOf(FIRST_NAMES).toLowerCase()}.${letters(8)}@example.com`,
  person: (): string => `${oneOf(FIRST_NAMES)} ${oneOf(LAST_NAMES)}`,
  city: (): string => oneOf(CITIES),
  country: (): string => oneOf(COUNTRIES),
  colour: (): string => oneOf(COLOURS),
};
