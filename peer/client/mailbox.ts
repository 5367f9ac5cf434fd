import type { Emitter } from '../../common/emitter.ts';
import { badOption } from '../../protocol/errors.ts';
import type { ReceivedMessage } from '../../protocol/events.ts';
import type { User } from '../../protocol/user.ts';
import { Backlog } from './backlog.ts';
import type { Data, MessageHandler, PeerEvents } from './types.ts';

/** How the sender is told what became of a message. */
export interface Receipts {
  confirm(message: ReceivedMessage): void;
  refuse(message: ReceivedMessage, reason: unknown): void;
}

/** Holds messages, and each user's newest state, until the application takes them. */
export class Mailbox {
  /** Whether the `receive` handler is at work. */
  isBusy = false;
  readonly #emitter: Emitter<PeerEvents>;
  readonly #receipts: Receipts;
  readonly #backlog = new Backlog((message) => this.#hold(message));
  readonly #held: ReceivedMessage[] = [];
  readonly #unconfirmed = new Set<ReceivedMessage>();
  readonly #states = new Map<User, Data>();
  #handler: { handle: MessageHandler } | undefined;
  #confirmsOnArrival = true;

  constructor(emitter: Emitter<PeerEvents>, receipts: Receipts) {
    this.#emitter = emitter;
    this.#receipts = receipts;
  }

  receive(handle: MessageHandler): () => void {
    if (this.#handler) throw badOption('This peer has a receive() handler already. Remove it first.');
    const handler = { handle };
    this.#handler = handler;
    this.#confirmsOnArrival = false;
    return () => {
      if (this.#handler === handler) this.#handler = undefined;
    };
  }

  addMessage(message: ReceivedMessage): void {
    this.#backlog.offer(message);
    this.flush();
  }

  setState(from: User, data: Data): void {
    this.#states.set(from, data);
    this.flush();
  }

  forgetState(user: User): void {
    this.#states.delete(user);
  }

  /** For when a pairing ends, which fails the sends of these messages. */
  dropUnconfirmed(sender: User): void {
    this.#backlog.dropWaiting(sender);
    for (const message of this.#unconfirmed) {
      if (message.from.id !== sender.id) continue;
      this.#unconfirmed.delete(message);
      this.#held.splice(this.#held.indexOf(message), 1);
      this.#backlog.release(message);
    }
  }

  flush(): void {
    while (this.#held.length > 0 && !this.isBusy && (this.#handler || this.#emitter.has('message'))) {
      const message = this.#held.shift() as ReceivedMessage;
      const needsReceipt = this.#unconfirmed.delete(message);
      this.#backlog.release(message);
      if (this.#handler) {
        void this.#handOver(message, this.#handler.handle);
      } else {
        if (needsReceipt) this.#receipts.confirm(message);
        this.#emitter.emit('message', { from: message.from, data: message.data });
      }
    }
    for (const [from, data] of this.#states) {
      if (!this.#emitter.has('state')) return;
      this.#states.delete(from);
      this.#emitter.emit('state', { from, data });
    }
  }

  #hold(message: ReceivedMessage): void {
    this.#held.push(message);
    if (this.#confirmsOnArrival) this.#receipts.confirm(message);
    else this.#unconfirmed.add(message);
  }

  async #handOver(message: ReceivedMessage, handle: MessageHandler): Promise<void> {
    this.isBusy = true;
    try {
      await (async () => handle({ from: message.from, data: message.data }))();
      this.#receipts.confirm(message);
    } catch (error) {
      this.#receipts.refuse(message, error);
    }
    this.isBusy = false;
    this.flush();
  }
}
