import { MAX_WAITING_BYTES, MAX_WAITING_COPIES, MAX_WAITING_MESSAGES } from '../../protocol/limits.ts';
import type { Payload } from '../../protocol/payload.ts';

export const QUOTA_IN_WORDS = `${MAX_WAITING_MESSAGES} messages, ${MAX_WAITING_BYTES / 2 ** 20} MiB, or ${MAX_WAITING_COPIES} recipients`;

/** Bounds what is waiting to be sent. A message for several is kept once, and so counts once. */
export class Quota {
  readonly #copiesByPayload = new Map<Payload, number>();
  #copies = 0;
  #bytes = 0;

  hasRoomForNew(byteCount: number, copies = 1): boolean {
    const fits =
      this.#copiesByPayload.size < MAX_WAITING_MESSAGES && this.#bytes + byteCount <= MAX_WAITING_BYTES;
    return fits && this.#copies + copies <= MAX_WAITING_COPIES;
  }

  hasRoom(payload: Payload, copies: number): boolean {
    if (this.#copiesByPayload.has(payload)) return this.#copies + copies <= MAX_WAITING_COPIES;
    return this.hasRoomForNew(payload.bytes.length, copies);
  }

  count(payload: Payload, change: 1 | -1): void {
    const before = this.#copiesByPayload.get(payload) ?? 0;
    const after = before + change;
    this.#copies += change;
    if (before === 0 || after === 0) this.#bytes += change * payload.bytes.length;
    if (after > 0) this.#copiesByPayload.set(payload, after);
    else this.#copiesByPayload.delete(payload);
  }
}
