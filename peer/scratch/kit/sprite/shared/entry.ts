import { FIRST_PRINTABLE, LAST_PRINTABLE } from '../../../../../protocol/codec/text.ts';
import { PAYLOAD_KIND } from '../../../../../protocol/payload.ts';
import { DELETED } from '../../../../../protocol/variables/entry.ts';
import { DIGITS, ITEM_TYPE } from '../../../../../protocol/variables/limits.ts';
import { WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  asText,
  below,
  define,
  differs,
  equals,
  join,
  length,
  letter,
  minus,
  not,
  or,
  plus,
  stopIf,
  times,
  until,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { at, endOfSource, pad, piece, read, readInto, source } from '../digits.ts';
import { warn } from '../hints.ts';
import { myId } from '../public.ts';
import { decode, decoded, encode, encoded } from '../text.ts';
import { MAX_NAME_LETTERS } from './limits.ts';

/** A byte that is not plain ASCII takes four digits. These are UTF-8's bytes that carry on a letter. */
const FOLLOW_ON = { first: 9828, last: 9891 };

/** The parts of the entry that was last taken apart. Its id is empty if it made no sense. */
export const found = {
  version: variable('its version'),
  author: variable('its author'),
  kind: variable('its kind'),
  name: variable('its name digits', 'sprite', ''),
  id: variable('its id', 'sprite', ''),
};
export const isTombstone = equals(found.kind, DELETED);
export const myAuthor = variable('my author digits');
/** An entry from its kind on. */
export const body = variable('entry body', 'sprite', '');
export const made = variable('made entry', 'sprite', '');
export const shownText = variable('shown text', 'sprite', '');

export const asItem = (entry: Value) => join(ITEM_TYPE.entry, entry);

export function takeMyAuthor(): void {
  source.set(myId);
  at.set(WIDTH.id - DIGITS.author + 1);
  readInto(myAuthor, DIGITS.author);
}

export const takeApart = define(
  'take the entry (item) apart',
  'An entry is one state of one variable: a version, an author, a kind, a name and a value. Kind 0 says that it was deleted. This leaves "_at" at the value.',
  (item) => {
    source.set(item);
    at.set(2);
    readInto(found.version, DIGITS.version);
    readInto(found.author, DIGITS.author);
    readInto(found.kind, 1);
    read(DIGITS.length);
    found.id.set('');
    stopIf(or(above(found.kind, PAYLOAD_KIND.json), below(piece, 2), above(piece, 4 * MAX_NAME_LETTERS)));
    stopIf(above(plus(at, piece), endOfSource));
    readInto(found.name, piece);
    found.id.set(asText(found.name));
  },
);

export const decodeAny = define(
  'decode any text in (digits) from (start)',
  'Puts it in "shown text". Programs can share letters that blocks cannot make, and each of those is shown as "?".',
  (digits, start) => {
    source.set(digits);
    at.set(start);
    decode(minus(endOfSource, at));
    shownText.set(decoded);
    stopIf(differs(decoded, ''));
    shownText.set('');
    at.set(start);
    until(above(at, length(source)), () =>
      when(
        above(join(letter(at, source), letter(plus(at, 1), source)), LAST_PRINTABLE - FIRST_PRINTABLE),
        () => {
          read(4);
          when(or(below(piece, FOLLOW_ON.first), above(piece, FOLLOW_ON.last)), () =>
            shownText.set(join(shownText, '?')),
          );
        },
        () => {
          decode(2);
          shownText.set(join(shownText, decoded));
        },
      ),
    );
  },
);

export const makeBody = define(
  'make a body of kind (kind) from (name digits) and (value)',
  'Sets "entry body", or empties it if the value has a letter that we cannot send.',
  (kind, nameDigits, value) => {
    body.set('');
    pad(length(nameDigits), DIGITS.length);
    made.set(join(kind, piece, nameDigits));
    encode(value);
    stopIf(below(length(encoded), times(2, length(value))));
    body.set(join(made, encoded));
  },
);

export const spellBody = define(
  'make a body from the name (name) and (value)',
  'As above, for a name that is still letters.',
  (name, value) => {
    body.set('');
    encode(name);
    when(not(below(length(encoded), times(2, length(name)))), () =>
      makeBody(PAYLOAD_KIND.text, encoded, value),
    );
  },
);

export const warnOfLetters = (): void =>
  warn('A shared variable can only hold English letters, digits, spaces and punctuation.');

export const makeEntry = define(
  'make an entry of version (version) from (body)',
  'It goes in "made entry", with us as its author.',
  (version, rest) => {
    pad(version, DIGITS.version);
    made.set(join(piece, myAuthor, rest));
  },
);
