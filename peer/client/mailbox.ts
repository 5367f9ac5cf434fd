import type { Emitter } from '../../common/emitter.ts';
import type { Mail } from '../../protocol/channel/channels.ts';
import type { User } from '../../protocol/errors.ts';
import { MAX_HELD_BYTES, MAX_HELD_MESSAGES } from '../../protocol/limits.ts';
import type { Data, PeerEvents } from './types.ts';

/** Holds messages, and each user's newest state, until there is a listener for them. */
export class Mailbox {
  readonly #emitter: Emitter<PeerEvents>;
  readonly #messages: Mail[] = [];
  readonly #states = new Map<User, Data>();
  #heldBytes = 0;

  constructor(emitter: Emitter<PeerEvents>) {
    this.#emitter = emitter;
  }

  get isFull(): boolean {
    return this.#messages.length >= MAX_HELD_MESSAGES || this.#heldBytes >= MAX_HELD_BYTES;
  }

  addMessage(mail: Mail): void {
    this.#messages.push(mail);
    this.#heldBytes += mail.byteCount;
    this.flush();
  }

  setState(from: User, data: Data): void {
    this.#states.set(from, data);
    this.flush();
  }

  forgetState(user: User): void {
    this.#states.delete(user);
  }

  flush(): void {
    while (this.#messages.length > 0 && this.#emitter.has('message')) {
      const { from, data, byteCount } = this.#messages.shift() as Mail;
      this.#heldBytes -= byteCount;
      this.#emitter.emit('message', { from, data });
    }
    for (const [from, data] of this.#states) {
      if (!this.#emitter.has('state')) return;
      this.#states.delete(from);
      this.#emitter.emit('state', { from, data });
    }
  }
}
