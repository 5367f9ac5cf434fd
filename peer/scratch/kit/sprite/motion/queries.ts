import { MAX_QUERIED, QUERIES } from '../../../../../protocol/motion/others-motion.ts';
import { KIND, WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  below,
  define,
  equals,
  join,
  length,
  not,
  or,
  stopIf,
  times,
  until,
  variable,
  when,
} from '../../language/index.ts';
import { atMost } from '../bounds.ts';
import { at, piece, read } from '../digits.ts';
import { NEVER, seconds } from '../limits.ts';
import { eachPeer, field, isListed, peer } from '../peers.ts';
import { addRecordOf, RECORD_HEADER_DIGITS, room } from '../records.ts';
import { mustWrite } from '../segments.ts';
import { myAlias } from '../self.ts';
import { isPast, later } from '../time.ts';
import { isAsked } from './telling.ts';

const FIRST_PAUSE_SECONDS = seconds(QUERIES.firstPauseMs);
const MOST_ALIAS_DIGITS = MAX_QUERIED * WIDTH.alias;

export const queriesLeft = field('queries left', 0);
/** A game that never shares or hears of a position writes no queries. */
export const watching = variable('watching positions', 'sprite', 'no');
export const startWatching = (): void => watching.set('yes');

const queryAt = variable('query at', 'sprite', NEVER);
const pause = variable('query pause');
const aliases = variable('query aliases', 'sprite', '');

export const swapPositions = define(
  'swap positions with them',
  'One of us is new, or may have missed where the other stopped. So we tell ours again, and ask for theirs until we hear it.',
  () => {
    isAsked.set('yes');
    queriesLeft.set(QUERIES.count);
    pause.set(FIRST_PAUSE_SECONDS);
    atMost(queryAt, later(FIRST_PAUSE_SECONDS));
  },
);

export const addQuery = define(
  'ask for missing positions',
  'A player who stands still hardly writes at all, so we must ask. A query with no aliases in it asks everyone.',
  () => {
    stopIf(or(equals(watching, 'no'), not(isPast(queryAt))));
    stopIf(below(room, RECORD_HEADER_DIGITS + WIDTH.subtype + MOST_ALIAS_DIGITS));
    aliases.set('');
    eachPeer(() =>
      when(and(isListed, above(queriesLeft, 0)), () => {
        aliases.set(join(aliases, peer.alias));
        queriesLeft.change(-1);
      }),
    );
    stopIf(equals(aliases, ''), () => queryAt.set(NEVER));
    when(above(length(aliases), MOST_ALIAS_DIGITS), () => aliases.set(''));
    addRecordOf(KIND.motionQuery, aliases);
    mustWrite.set('yes');
    pause.set(times(pause, QUERIES.growth));
    queryAt.set(later(pause));
  },
);

export const hearQuery = define(
  'hear a query that ends at (end)',
  'If it names us, or nobody, we tell our pose again.',
  (end) => {
    when(equals(at, end), () => isAsked.set('yes'));
    until(not(below(at, end)), () => {
      read(WIDTH.alias);
      when(equals(piece, myAlias), () => isAsked.set('yes'));
    });
  },
);
