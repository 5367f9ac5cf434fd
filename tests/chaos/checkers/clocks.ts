import { sharedClock } from '../../../peer/games/index.ts';
import { Clocks } from '../actors/clocks.ts';
import type { History } from '../history.ts';
import { LibraryPeer } from '../participant.ts';
import { Sprite } from '../sprite.ts';

/** Added to what a clock says of its own uncertainty, since that is right only 19 times in 20. */
const MARGIN_MS = 50;
const MOST_UNCERTAINTY_MS = 200;
/** A project reads its clock once in each. */
const FRAME_MS = 34;

export function checkClocksRunForwards(history: History): string[] {
  const { setbacks = [] } = history.actor(Clocks) ?? {};
  return setbacks.map(({ by, byMs }) => `the shared clock of ${by.label} went back by ${byMs} ms`);
}

/** Once faults stop, all follow one living reference, and read nearly what it does. */
export function checkClocksAgree(history: History): string[] {
  if (!history.actor(Clocks)) return [];
  const readingOf = (one) => (one instanceof Sprite ? one.clockMs : sharedClock(one.peer).now());
  // A project does not say whom it follows.
  const [first] = history.livingPeers;
  const followedId = first ? sharedClock(first.peer).reference?.id : history.living[0]?.id;
  const reference = history.living.find(({ id }) => id === followedId);
  return history.living.flatMap((one) => {
    const clock = one instanceof LibraryPeer ? sharedClock(one.peer) : undefined;
    if (!reference || (clock && clock.reference?.id !== reference.id))
      return [`${one.label} follows the clock of ${clock?.reference?.name}, not of ${reference?.label}`];
    const gapMs = Math.abs(readingOf(one) - readingOf(reference));
    const staleMs = [one, reference].some((each) => each instanceof Sprite) ? FRAME_MS : 0;
    const limitMs = Math.min(clock?.uncertaintyMs ?? Infinity, MOST_UNCERTAINTY_MS) + MARGIN_MS + staleMs;
    const isNear = (clock?.isReady ?? readingOf(one) > 0) && gapMs <= limitMs;
    return isNear ? [] : [`the shared clock of ${one.label} is ${gapMs} ms from the reference's`];
  });
}
