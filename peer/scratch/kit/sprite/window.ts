import { above, and, below, define, equals, minus, not, or, plus, stopIf, when } from '../language/index.ts';
import { NEVER } from './limits.ts';
import { expectAnswer, isAudible, peer } from './peers.ts';
import { now, since } from './time.ts';

/** Longer than a round trip on the standard link, with a wait for a turn to write at each end. */
export const RETRY_SECONDS = 0.6;
/** After this many, a peer whom we cannot hear is more likely to be cut off than unlucky. */
const TIMEOUTS_WITH_COPIES = 3;

/** What a frame is being filled with: first all that is due, and last whatever is worth repeating. */
export const PASS = { due: 'due', spare: 'spare' } as const;

export const isAwaitingAck = above(plus(peer.written, peer.timeouts), 0);
const isJustWritten = equals(peer.waitingSince, now);
/** A peer who has stopped acknowledging gets one frame for each timeout, and no more. */
export const mayWriteOn = or(equals(peer.timeouts, 0), equals(peer.written, 0), isJustWritten);
export const deservesCopies = and(
  or(below(peer.timeouts, TIMEOUTS_WITH_COPIES), isAudible),
  not(isJustWritten),
);

export const goBackIfLate = define(
  'go back if their acknowledgement is late',
  '"peer written" counts the segments that are on their way. If nothing comes back, we start again from the oldest.',
  () => {
    stopIf(or(equals(peer.written, 0), below(since(peer.waitingSince), RETRY_SECONDS)));
    peer.written.set(0);
    peer.timeouts.change(1);
  },
);

export const noteProgress = define(
  'note that (count) arrived, and allow (seconds) for the rest',
  'They are alive and can hear us, so the waiting starts afresh.',
  (count, delay) => {
    peer.timeouts.set(0);
    peer.waitingSince.set(now);
    peer.answerDueAt.set(NEVER);
    peer.written.change(minus(0, count));
    when(
      above(peer.written, 0),
      () => expectAnswer(delay),
      () => peer.written.set(0),
    );
  },
);
