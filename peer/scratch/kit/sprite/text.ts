import { FIRST_PRINTABLE, LAST_PRINTABLE } from '../../../../protocol/codec/text.ts';
import { NAME_PATTERN } from '../../../../protocol/limits.ts';
import {
  above,
  below,
  contains,
  costumeNumber,
  define,
  equals,
  floor,
  join,
  length,
  letter,
  minus,
  mod,
  not,
  or,
  over,
  plus,
  repeat,
  stopIf,
  variable,
  wear,
  when,
} from '../language/index.ts';
import { at, i, source } from './digits.ts';
import { countUp } from './loops.ts';

const PRINTABLE = Array.from({ length: LAST_PRINTABLE - FIRST_PRINTABLE + 1 }, (_, code) =>
  String.fromCharCode(FIRST_PRINTABLE + code),
);
/** Without it, Scratch would take the letter "7" for costume number 7. */
const COSTUME_SUFFIX = '_';
const PLAIN_COSTUME = 'cloudpost';
export const COSTUME_NAMES = [PLAIN_COSTUME, ...PRINTABLE.map((character) => character + COSTUME_SUFFIX)];

const nameLengths = PRINTABLE.map((_, count) => count).filter((count) =>
  NAME_PATTERN.test('a'.repeat(count)),
);
export const SHORTEST_NAME = Math.min(...nameLengths);
export const LONGEST_NAME = Math.max(...nameLengths);
const NAME_LETTERS = PRINTABLE.filter((one) => NAME_PATTERN.test(`aaa${one}`) && one === one.toLowerCase());

const alphabet = variable('_alphabet', 'sprite', PRINTABLE.join(''));
export const encoded = variable('_encoded', 'sprite', '');
export const decoded = variable('_decoded', 'sprite', '');
export const name = variable('_name', 'sprite', '');

export const encode = define(
  'encode (text)',
  'Turns each letter into two digits, in "_encoded". Only costume names can tell "a" from "A", which is why this sprite has so many: please leave them as they are. A letter with no costume makes "_encoded" too short.',
  (text) => {
    const code = minus(costumeNumber, 2);
    encoded.set('');
    wear(PLAIN_COSTUME);
    countUp(i, length(text), () => {
      wear(join(letter(i, text), COSTUME_SUFFIX));
      when(equals(letter(i, text), letter(minus(costumeNumber, 1), alphabet)), () =>
        encoded.set(join(encoded, join(floor(over(code, 10)), mod(code, 10)))),
      );
      wear(PLAIN_COSTUME);
    });
  },
);

export const decode = define(
  'decode (count) digits',
  'Turns the next digits of "_source" back into letters, in "_decoded". If they are nonsense, it ends up empty.',
  (count) => {
    decoded.set('');
    repeat(floor(over(count, 2)), () => {
      const code = join(letter(at, source), letter(plus(at, 1), source));
      decoded.set(join(decoded, letter(plus(code, 1), alphabet)));
      at.change(2);
    });
    when(below(length(decoded), over(count, 2)), () => decoded.set(''));
  },
);

export const tidyName = define(
  'tidy the name (typed)',
  'People type " @Bob " when they mean "Bob". The tidy one goes in "_name".',
  (typed) => {
    name.set('');
    countUp(i, length(typed), () =>
      when(not(contains(' @', letter(i, typed))), () => name.set(join(name, letter(i, typed)))),
    );
  },
);

export const checkName = define(
  'check the name (text)',
  `Sets "_name" to the text if it could be a Scratch username, and to nothing if it could not.`,
  (text) => {
    name.set('');
    stopIf(or(below(length(text), SHORTEST_NAME), above(length(text), LONGEST_NAME)));
    countUp(i, length(text), () => stopIf(not(contains(NAME_LETTERS.join(''), letter(i, text)))));
    name.set(text);
  },
);
