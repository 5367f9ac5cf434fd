import { type History, label } from '../history.ts';

/** Longer than any frame is in flight, held back by reordering included. */
const IN_FLIGHT_MS = 4000;

/** Nobody is listed on the strength of what they left in the variables. */
export function checkGhosts(history: History): string[] {
  return history.listings.flatMap(({ by, user, atMs }) => {
    const machine = history.machineOf(user);
    if (machine?.peer.name !== user.name) return [`${label(by)} listed ${user.name}, who never existed`];
    const isLate = atMs > (history.endedAtMs.get(machine) ?? Infinity) + IN_FLIGHT_MS;
    // A paused peer reads, on waking, what was live when it came.
    const isWaking = history.pausedUntilMs.get(by)?.includes(atMs);
    return isLate && !isWaking ? [`${label(by)} listed ${label(machine)} long after it had gone`] : [];
  });
}
