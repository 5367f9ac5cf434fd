import type { RoomReport, Write } from '../report.ts';

export const WINDOW_MS = 10_000;

/** One row of the list of players. */
export interface Seat {
  clientId: number;
  user: string;
  address: string;
  isConnected: boolean;
  seenAtMs: number;
  /** Those of the last WINDOW_MS. */
  writes: Write[];
}

const byName = new Intl.Collator(undefined, { numeric: true });

/**
 * Gives each player a row that never moves, so that Drop stays under the finger that is aiming at it. A player who
 * leaves keeps the row and gets it back on returning. Once it has been empty for a while, a newcomer may take it.
 */
export class Seating {
  seats: Seat[] = [];

  update({ clients, writes }: Pick<RoomReport, 'clients' | 'writes'>, nowMs: number): void {
    const wasEmpty = this.seats.length === 0;
    const connected = new Set(clients.map(({ id }) => id));
    for (const seat of this.seats) {
      if (seat.isConnected) seat.seenAtMs = nowMs;
      seat.isConnected = connected.has(seat.clientId);
    }
    for (const write of writes)
      this.#seatOf(write.clientId, write.user ?? '', connected, nowMs).writes.push(write);
    for (const { id, user, address } of clients) this.#seatOf(id, user, connected, nowMs).address = address;
    for (const seat of this.seats) seat.writes = seat.writes.filter(({ atMs }) => nowMs - atMs < WINDOW_MS);
    if (wasEmpty) this.#sort();
  }

  /** Takes out those who have left, and sorts the rest by name. */
  tidy(): void {
    this.seats = this.seats.filter(({ isConnected }) => isConnected);
    this.#sort();
  }

  #sort(): void {
    this.seats.sort((a, b) => byName.compare(a.user, b.user));
  }

  #seatOf(clientId: number, user: string, connected: Set<number>, nowMs: number): Seat {
    const known = this.seats.find((seat) => seat.clientId === clientId);
    if (known) return Object.assign(known, { seenAtMs: nowMs });
    const empty = this.seats.filter(({ isConnected }) => !isConnected);
    const old =
      empty.find((seat) => seat.user === user) ?? empty.find(({ seenAtMs }) => nowMs - seenAtMs > WINDOW_MS);
    const writes = old?.user === user ? old.writes : [];
    const seat = {
      clientId,
      user,
      address: '',
      isConnected: connected.has(clientId),
      seenAtMs: nowMs,
      writes,
    };
    if (old) return Object.assign(old, seat);
    this.seats.push(seat);
    return seat;
  }
}
