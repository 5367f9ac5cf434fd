import type { History } from '../history.ts';
import type { Participant } from '../participant.ts';

/** Longer than any frame is in flight, held back by reordering included. */
const IN_FLIGHT_MS = 4000;

/** A reloaded peer pairs while it lives, but is listed only once its old self has been probed, which an outage delays. */
function waitedToReplace({ listings }: History, newcomer: Participant, lister: Participant): boolean {
  const listedBy = (one: Participant) => listings.filter(({ by }) => by === one).map(({ user }) => user);
  return (
    listedBy(newcomer).some(({ id }) => id === lister.id) &&
    listedBy(lister).find(({ name }) => name === newcomer.name)?.id !== newcomer.id
  );
}

/** Nobody is listed on the strength of what they left in the variables. */
export function checkGhosts(history: History): string[] {
  return history.listings.flatMap(({ by, user, atMs }) => {
    const listed = history.find(user.id);
    if (listed?.name !== user.name) return [`${by.label} listed ${user.name}, who never existed`];
    const isLate = atMs > (listed.endedAtMs ?? Infinity) + IN_FLIGHT_MS;
    // A paused peer reads, on waking, what was live when it came.
    return isLate && !by.wakesAtMs.includes(atMs) && !waitedToReplace(history, listed, by)
      ? [`${by.label} listed ${listed.label} long after it had gone`]
      : [];
  });
}
