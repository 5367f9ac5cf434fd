import type { ReceivedMessage } from '../../protocol/events.ts';
import { MAX_HELD_BYTES, MAX_HELD_MESSAGES, MAX_HELD_SHARES } from '../../protocol/limits.ts';
import type { User } from '../../protocol/user.ts';

interface Tally {
  count: number;
  bytes: number;
}

const isUnder = ({ count, bytes }: Tally, shares: number): boolean =>
  count < shares * MAX_HELD_MESSAGES && bytes < shares * MAX_HELD_BYTES;

/** Bounds what the application has been given and has not finished with. Each sender has a share of its own. */
export class Backlog {
  readonly #admit: (message: ReceivedMessage) => void;
  readonly #heldBySender = new Map<string, Tally>();
  /** These are unconfirmed, so the core bounds them. */
  readonly #waitingBySender = new Map<string, ReceivedMessage[]>();
  readonly #held: Tally = { count: 0, bytes: 0 };

  constructor(admit: (message: ReceivedMessage) => void) {
    this.#admit = admit;
  }

  offer(message: ReceivedMessage): void {
    const { id } = message.from;
    const waiting = this.#waitingBySender.get(id);
    if (waiting) waiting.push(message);
    else if (this.#hasRoom(id)) this.#take(message);
    else this.#waitingBySender.set(id, [message]);
  }

  release(message: ReceivedMessage): void {
    this.#tally(message, -1);
    for (const [id, waiting] of this.#waitingBySender) {
      while (waiting.length > 0 && this.#hasRoom(id)) this.#take(waiting.shift() as ReceivedMessage);
      if (waiting.length === 0) this.#waitingBySender.delete(id);
    }
  }

  /** For when the sender has been told that what is unconfirmed has failed. */
  dropWaiting(sender: User): void {
    this.#waitingBySender.delete(sender.id);
  }

  #hasRoom(id: string): boolean {
    const own = this.#heldBySender.get(id);
    return (!own || isUnder(own, 1)) && isUnder(this.#held, MAX_HELD_SHARES);
  }

  #take(message: ReceivedMessage): void {
    this.#tally(message, 1);
    this.#admit(message);
  }

  #tally({ from, payload }: ReceivedMessage, sign: 1 | -1): void {
    const own = this.#heldBySender.get(from.id) ?? { count: 0, bytes: 0 };
    for (const tally of [own, this.#held]) {
      tally.count += sign;
      tally.bytes += sign * payload.bytes.length;
    }
    if (own.count > 0) this.#heldBySender.set(from.id, own);
    else this.#heldBySender.delete(from.id);
  }
}
