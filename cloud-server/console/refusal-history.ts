import type { Connection } from '../core/connection.ts';
import type { Observer } from '../core/observer.ts';
import { droppedOnPurpose, type Refusal } from '../core/refusals.ts';
import type { RefusalReport, Refused } from './report.ts';

/** Five mistakes for each of a class of thirty. */
const MAX_REAL = 150;
const MAX_DELIBERATE = 10;

/** Counts repeats in one entry. When it is full, the player with the most entries loses the stalest of them. */
class RefusalList {
  /** Stalest first, at both levels. */
  #byPlayer = new Map<string, Map<string, Refused>>();
  #added = 0;
  #forgotten = 0;
  #maxKept: number;

  constructor(maxKept: number) {
    this.#maxKept = maxKept;
  }

  add({ id: clientId, user, room, client }: Connection, refusal: Refusal): void {
    const { kind, reason, closeCode, variable } = refusal;
    const player = `${client.address} ${user} ${room?.id}`;
    // A client that is cut off comes back with a new id, and the same mistake.
    const topic = `${closeCode ?? `#${clientId}`} ${kind} ${variable ?? reason}`;
    const entries = this.#byPlayer.get(player) ?? new Map<string, Refused>();
    const { id, count } = entries.get(topic) ?? { id: ++this.#added, count: 0 };
    const latest = { atMs: Date.now(), clientId, user, room: room?.id, reason, closeCode };
    entries.delete(topic);
    entries.set(topic, { id, ...latest, count: count + 1 });
    this.#byPlayer.delete(player);
    this.#byPlayer.set(player, entries);
    if (this.#added - this.#forgotten > this.#maxKept) this.#forgetOne();
  }

  report(): RefusalReport {
    const kept = [...this.#byPlayer.values()].flatMap((entries) => [...entries.values()]);
    return { kept: kept.sort((a, b) => b.id - a.id), forgotten: this.#forgotten };
  }

  #forgetOne(): void {
    const [player, entries] = [...this.#byPlayer].reduce((most, next) =>
      next[1].size > most[1].size ? next : most,
    );
    const [stalest] = entries.keys();
    entries.delete(stalest as string);
    if (entries.size === 0) this.#byPlayer.delete(player);
    this.#forgotten++;
  }
}

/** Kept even while nobody watches, because people open the console after something has gone wrong. */
export class RefusalHistory implements Observer {
  /** Grows with each refusal, so that a watcher can tell whether there is news. */
  total = 0;
  readonly real = new RefusalList(MAX_REAL);
  /** Sockets that a fault or the console cut. Kept apart, or they would push out the real ones. */
  readonly deliberate = new RefusalList(MAX_DELIBERATE);

  refused(connection: Connection, refusal: Refusal): void {
    this.total++;
    (refusal.kind === droppedOnPurpose.kind ? this.deliberate : this.real).add(connection, refusal);
  }
}
