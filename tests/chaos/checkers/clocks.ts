import { sharedClock } from '../../../peer/games/index.ts';
import { Clocks } from '../actors/clocks.ts';
import type { History } from '../history.ts';

/** Added to what a clock says of its own uncertainty, since that is right only 19 times in 20. */
const MARGIN_MS = 50;
const MOST_UNCERTAINTY_MS = 200;

export function checkClocksRunForwards(history: History): string[] {
  const { setbacks = [] } = history.actor(Clocks) ?? {};
  return setbacks.map(({ by, byMs }) => `the shared clock of ${by.label} went back by ${byMs} ms`);
}

/** Once faults stop, all follow one living reference, and read nearly what it does. */
export function checkClocksAgree(history: History): string[] {
  if (!history.actor(Clocks)) return [];
  const peers = history.livingPeers;
  const reference = peers.find(({ peer, id }) => sharedClock(peer).reference?.id === id);
  return peers.flatMap(({ peer, label }) => {
    const clock = sharedClock(peer);
    if (!reference || clock.reference?.id !== reference.id)
      return [`${label} follows the clock of ${clock.reference?.name}, not of ${reference?.label}`];
    const gapMs = Math.abs(clock.now() - sharedClock(reference.peer).now());
    const isNear = clock.isReady && gapMs <= Math.min(clock.uncertaintyMs, MOST_UNCERTAINTY_MS) + MARGIN_MS;
    return isNear ? [] : [`the shared clock of ${label} is ${gapMs} ms from the reference's`];
  });
}
