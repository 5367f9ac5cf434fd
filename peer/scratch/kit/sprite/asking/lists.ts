import {
  above,
  and,
  contains,
  define,
  equals,
  join,
  length,
  letter,
  not,
  stopIf,
  variable,
  when,
} from '../../language/index.ts';
import { countUp } from '../loops.ts';
import { theirReplyList } from './public.ts';

const [QUOTE, BACKSLASH] = ['"', '\\'];
const WHERE = { outside: 'outside', inText: 'in text', afterBackslash: 'after a backslash' } as const;

const depth = variable('list depth');
const where = variable('list place', 'sprite', WHERE.outside);
const item = variable('list item', 'sprite', '');
/** Tells an empty list from a list of one empty text. */
const hasItem = variable('list has an item', 'sprite', 'no');
const letterAt = variable('list letter');

export function startList(): void {
  theirReplyList.clear();
  depth.set(0);
  where.set(WHERE.outside);
  item.set('');
  hasItem.set('no');
}

const takeLetter = define(
  'take the letter (letter) of a list',
  'A list comes as JSON, like ["Ada",7]. Its texts lose their quotes. A list or an object inside it is one item, left as it came.',
  (one) => {
    const keep = (): void => item.set(join(item, one));
    const keepIfNested = (): void => when(above(depth, 1), keep);
    stopIf(equals(where, WHERE.inText), () => {
      stopIf(not(contains(QUOTE + BACKSLASH, one)), keep);
      keepIfNested();
      when(
        equals(one, QUOTE),
        () => where.set(WHERE.outside),
        () => where.set(WHERE.afterBackslash),
      );
    });
    stopIf(equals(where, WHERE.afterBackslash), () => {
      when(and(equals(depth, 1), not(contains(QUOTE + BACKSLASH, one))), () =>
        item.set(join(item, BACKSLASH)),
      );
      keep();
      where.set(WHERE.inText);
    });
    stopIf(equals(depth, 0), () => depth.set(1));
    stopIf(and(equals(depth, 1), contains(',]', one)), () => {
      when(equals(hasItem, 'yes'), () => theirReplyList.add(item));
      item.set('');
    });
    hasItem.set('yes');
    stopIf(equals(one, QUOTE), () => {
      keepIfNested();
      where.set(WHERE.inText);
    });
    when(contains('[{', one), () => depth.change(1));
    when(contains(']}', one), () => depth.change(-1));
    keep();
  },
);

export const addToList = define(
  'add (letters) to the list',
  'Carries on from where the last letters stopped.',
  (letters) => {
    countUp(letterAt, length(letters), () => takeLetter(letter(letterAt, letters)));
  },
);

export const LISTS = [addToList, takeLetter];
