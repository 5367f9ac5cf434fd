import type { History } from '../history.ts';

/** Longer than any frame is in flight, held back by reordering included. */
const IN_FLIGHT_MS = 4000;

/** Nobody is listed on the strength of what they left in the variables. */
export function checkGhosts(history: History): string[] {
  return history.listings.flatMap(({ by, user, atMs }) => {
    const listed = history.find(user.id);
    if (listed?.name !== user.name) return [`${by.label} listed ${user.name}, who never existed`];
    const isLate = atMs > (listed.endedAtMs ?? Infinity) + IN_FLIGHT_MS;
    // A paused peer reads, on waking, what was live when it came.
    return isLate && !by.wakesAtMs.includes(atMs)
      ? [`${by.label} listed ${listed.label} long after it had gone`]
      : [];
  });
}
