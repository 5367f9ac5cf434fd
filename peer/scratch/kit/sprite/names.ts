import {
  above,
  abs,
  and,
  below,
  define,
  differs,
  equals,
  floor,
  join,
  length,
  list,
  minus,
  mod,
  or,
  over,
  plus,
  random,
  sameText,
  times,
  username,
  when,
} from '../language/index.ts';
import { at, piece, read, source } from './digits.ts';
import { warn } from './hints.ts';
import { myName } from './public.ts';
import { myNameDigits } from './self.ts';
import { checkName, encode, encoded, LONGEST_NAME, name, SHORTEST_NAME, tidyName } from './text.ts';

/** No pair of them may be an insult, or say anything about how a child looks. */
const ADJECTIVES =
  'Bold Brave Bright Busy Calm Clever Cool Cosmic Daring Eager Epic Fancy Fizzy Happy Jazzy Jolly Kind Lucky Magic Merry Mighty Noble Proud Quick Rapid Royal Shiny Snowy Sunny Super Swift Zippy'.split(
    ' ',
  );
const ANIMALS =
  'Badger Bear Bee Bunny Camel Cat Crab Deer Dove Dragon Duck Eagle Falcon Finch Fox Frog Gecko Hawk Kitten Koala Lion Llama Moose Mouse Otter Owl Panda Parrot Pony Puffin Puppy Raven Robin Seal Shark Swan Tiger Turtle Wolf Zebra'.split(
    ' ',
  );
/** With these there are over 10,000 names, so a class seldom has one twice. 0 and 1 look like letters. */
const DIGITS = { first: 2, count: 8 };
const NAME_COUNT = ADJECTIVES.length * ANIMALS.length * DIGITS.count;
/** TurboWarp calls everyone this and at least four random digits. */
const STAND_IN = { word: 'player', digits: 4 };

const adjectives = list('name adjectives', 'sprite', ADJECTIVES);
const animals = list('name animals', 'sprite', ANIMALS);

export const makeUpName = define(
  'make up name number (number)',
  'Puts a name like BraveOtter7 in "_name".',
  (number) => {
    const rest = floor(over(number, adjectives.length));
    name.set(
      join(
        adjectives.item(plus(mod(number, adjectives.length), 1)),
        animals.item(plus(mod(rest, animals.length), 1)),
        plus(mod(floor(over(rest, animals.length)), DIGITS.count), DIGITS.first),
      ),
    );
  },
);

export const chooseName = define(
  'choose our name from (typed)',
  'Someone with no username gets a name that is easy to say. So does someone whom TurboWarp calls "player" and a number, and that number always gives the same name.',
  (typed) => {
    tidyName(typed);
    checkName(name);
    source.set(name);
    at.set(STAND_IN.word.length + 1);
    read(minus(length(name), STAND_IN.word.length));
    const isStandIn = and(
      sameText(name, username),
      equals(name, join(STAND_IN.word, piece)),
      above(length(piece), STAND_IN.digits - 1),
      equals(piece, abs(floor(piece))),
    );
    when(isStandIn, () => makeUpName(piece));
    encode(name);
    when(or(equals(name, ''), below(length(encoded), times(2, length(name)))), () => {
      when(differs(typed, ''), () =>
        warn(`A name needs ${SHORTEST_NAME} to ${LONGEST_NAME} letters, digits, _ or -, so I made one up.`),
      );
      makeUpName(random(1, NAME_COUNT));
      encode(name);
    });
    myName.set(name);
    myNameDigits.set(encoded);
  },
);
